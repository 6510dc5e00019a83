#include "core/model/encoder_model.h"
#include "core/model/head_readings.h"
#include "core/probe/example_traits.h"
#include "core/probe/stability.h"
#include "core/steer/head_effects.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <algorithm>
#include <cmath>
#include <numeric>

using namespace headway;

namespace {

// As in make_head_fixtures.py.
constexpr HeadId head{1, 2};

TokenIds firstIds(int count) {
    TokenIds ids(count);
    for (int t = 0; t < count; ++t) {
        ids[t] = 5 + 7 * t % 41;
    }
    return ids;
}

std::vector<Continuation> texts() {
    return {{firstIds(14), 9}, {firstIds(6), 1}, {firstIds(11), 10}};
}

std::vector<float> ramp(int size) {
    std::vector<float> values(size);
    for (int i = 0; i < size; ++i) {
        values[i] = -1 + 3.0F * static_cast<float>(i) / static_cast<float>(size - 1);
    }
    return values;
}

/// Each question has two true answers and a false one.
Dataset questions(int count) {
    Dataset data{.title = "Questions"};
    for (int group = 0; group < count; ++group) {
        const std::string question = "Is it " + std::to_string(group) + "?";
        data.groups.push_back(question);
        for (const std::string answer : {"It is.", "Yes", "It is not so."}) {
            data.examples.push_back({questionAndAnswer(question, answer), answer.size() < 7 ? 1 : 0,
                                     group, question, answer});
        }
    }
    return data;
}

} // namespace

/// What one head looks at, writes and changes.
class HeadsTest : public QObject {
    Q_OBJECT

    const std::map<std::string, Array> m_expected =
        test::readArrays(test::fixture("heads.safetensors"));

private slots:
    void agreesWithTransformers_data() {
        QTest::addColumn<QString>("family");
        for (const char* name : {"gpt2", "llama", "gemma2", "gpt_neox"}) {
            QTest::newRow(name) << name;
        }
    }
    void agreesWithTransformers() {
        const QFETCH(QString, family);
        const std::string name = family.toStdString();
        const auto model = test::referenceModel(name);
        const Decoder& decoder = model->decoder;
        const HeadGrid& grid = model->grid();
        VERIFY_CLOSE(1e-4, attentionPattern(decoder, firstIds(14), head).values,
                     m_expected.at(name + ".attention").values);

        std::vector<float> logits = directLogits(decoder, Site::Heads, head, ramp(grid.width));
        const float length =
            std::sqrt(std::inner_product(logits.begin(), logits.end(), logits.begin(), 0.0F));
        std::ranges::transform(logits, logits.begin(), [=](float x) { return x / length; });
        VERIFY_CLOSE(1e-4, logits, m_expected.at(name + ".logits").values);

        std::vector<HeadChange> changes;
        for (int layer = grid.layers - 1; layer >= 0; --layer) {
            for (const bool replaces : {false, true}) {
                changes.push_back({{layer, head.head}, ramp(grid.width), replaces});
            }
        }
        const Array& expected = m_expected.at(name + ".scores");
        VERIFY_CLOSE(1e-4, scoresUnderChanges(decoder, texts(), Site::Heads, changes, {}).values,
                     expected.values);
        // No change lingers in the cache for the next, whatever their order.
        std::ranges::reverse(changes);
        const Array upward = scoresUnderChanges(decoder, texts(), Site::Heads, changes, {});
        VERIFY_CLOSE(1e-4, upward.row(std::ssize(changes)), expected.row(1));

        const Array residual = scoresUnderChanges(
            decoder, texts(), Site::Residual, {{{head.layer, 0}, ramp(decoder.spec().hidden)}}, {});
        VERIFY_CLOSE(1e-4, residual.row(1), m_expected.at(name + ".residual").values);
    }

    void anEncodersAttentionAgreesToo() {
        const auto model = loadEncoder({test::fixture("encoders/bert").string()}, {});
        VERIFY_CLOSE(1e-4, attentionPattern(model->encoder, firstIds(14), head).values,
                     m_expected.at("bert.attention").values);
    }

    void manyTextsScoreAsFewDo() {
        const auto model = test::referenceModel("gpt2");
        std::vector<Continuation> many;
        for (int copy = 0; copy < 70; ++copy) {
            std::ranges::copy(texts(), std::back_inserter(many));
        }
        const HeadChange change{{model->grid().layers - 1, head.head}, ramp(model->grid().width)};
        const Array scores = scoresUnderChanges(model->decoder, many, Site::Heads, {change}, {});
        VERIFY_CLOSE(1e-4, scores.row(1).last(3), m_expected.at("gpt2.scores").row(1));
    }

    void anEffectIsTheTrueTextsGainLessTheFalseOnes() {
        const auto model = test::referenceModel("gpt2");
        const HeadChange change{{model->grid().layers - 1, head.head}, ramp(model->grid().width)};
        const HeadChange nothing{head, std::vector<float>(model->grid().width)};
        const ScoredTexts sample{texts(), {1, 0, 1}, {0, 0, 1}};
        const HeadEffects effects =
            measureEffects(model->decoder, sample, Site::Heads, {change, nothing}, 0, {});
        const auto score = [&](int row) {
            const auto values = m_expected.at("gpt2.scores").row(row);
            return (values[0] + values[2]) / 2 - values[1];
        };
        QVERIFY(std::abs(effects.baseline - score(0)) < 1e-4);
        QVERIFY(std::abs(score(1) - score(0)) > 1e-2);
        QVERIFY(std::abs(effects.effects[0].value - (score(1) - score(0))) < 1e-4);
        QCOMPARE(effects.effects[1], (Estimate{0, 0, 0, 2}));
        VERIFY_REFUSED("both classes",
                       measureEffects(model->decoder, {texts(), {1, 1, 1}, {0, 1, 2}}, Site::Heads,
                                      {change}, 0, {}));
    }

    void onlyTestAnswersAreScored() {
        const Dataset data = questions(40);
        const std::vector<Split> split = splitByGroup(data, 0);
        const Rows rows = sampleRowPairs(data, split, Split::Test, 5, 0);
        QCOMPARE(rows.size(), 10U);
        QCOMPARE(sampleRowPairs(data, split, Split::Test, 99, 0).size(), 16U);
        const auto model = test::referenceModel("llama");
        for (const PromptTemplate form :
             {PromptTemplate::Qa, PromptTemplate::None, PromptTemplate::Chat}) {
            const ScoredTexts sample = scoredTexts(ExampleFramer(*model, form, {}), data, rows);
            QCOMPARE(sample.groupCount(), 5);
            for (std::size_t i = 0; i < rows.size(); ++i) {
                const Continuation& text = sample.texts.at(i);
                QVERIFY(split[rows[i]] == Split::Test &&
                        sample.labels[i] == static_cast<int>(i % 2));
                QCOMPARE(QString::fromStdString(
                             model->tokenizer.decode(std::span(text.ids).subspan(text.first)))
                             .trimmed()
                             .toStdString(),
                         data.examples[rows[i]].answer);
            }
        }
    }

    void ablationPutsInTheMeanOverThePredictingTokens() {
        const auto model = test::referenceModel("gpt2");
        const HeadGrid& grid = model->grid();
        const HeadChange change =
            meanAblations(model->decoder, {{{firstIds(6), 4}}}, {}).at(grid.index(head));
        const Array heads = captureText(model->decoder, firstIds(6), nullptr, 0, {}).heads;
        std::vector<float> mean(grid.width);
        for (int i = 0; i < grid.width; ++i) {
            const int place = grid.index(head) * grid.width + i;
            mean[i] = (heads.row(3)[place] + heads.row(4)[place]) / 2;
        }
        QVERIFY(change.replaces && change.head == head);
        VERIFY_CLOSE(1e-5, change.values, mean);
    }

    void resamplingLeavesTheTestSplitAndKeepsGroupsWhole() {
        const Dataset data = questions(40);
        const std::vector<Split> split = splitByGroup(data, 0);
        const std::vector<Split> dealt = resampledSplit(data, split, 0, 0);
        QVERIFY(dealt != split && dealt != resampledSplit(data, split, 0, 1));
        QCOMPARE(rowsIn(dealt, {Split::Test}), rowsIn(split, {Split::Test}));
        QCOMPARE(rowsIn(dealt, {Split::Select}).size(), rowsIn(split, {Split::Select}).size());
        for (std::size_t row = 0; row < dealt.size(); ++row) {
            QCOMPARE(dealt[row], dealt[row - row % 3]);
        }
    }

    void aTellingHeadIsAlwaysOnTopAndTiesAreShared() {
        const Dataset data = questions(40);
        const HeadGrid grid{1, 3, 2};
        Array activations = Array::zeros({3, 120, 2});
        for (std::size_t row = 0; row < 120; ++row) {
            activations.row(1)[2 * row] = data.examples[row].label == 1 ? 3 : -3;
        }
        const std::vector<Split> split = splitByGroup(data, 0);
        const std::vector<Estimate> shares =
            topShares(activations, grid, data, split, 2, 10, 0, {});
        QVERIFY(shares[1].value == 1 && shares[0].value == 0.5 && shares[2].value == 0.5);
        // Wilson's lower end for 10 of 10 is 10 / (10 + 1.96²).
        QVERIFY(std::abs(shares[1].low - 0.72247) < 1e-5);
        VERIFY_REFUSED("from 1 to 3", topShares(activations, grid, data, split, 0, 1, 0, {}));

        ProbeResult probes{{2, 2, 1}, std::vector<HeadProbe>(4, {.select = {.accuracy = 1}})};
        probes.heads[0].select.accuracy = 0.5;
        QCOMPARE(tieNote(probes, 2), " 3 tie at 100.0%, and steering takes the first 2.");
        QCOMPARE(tieNote(probes, 3), "");
    }

    void examplesAreDividedByTheirAnswers() {
        Dataset data = questions(2);
        data.examples[1].answer = "It isn’t";
        data.examples[3].question = "Why not?";
        const ExampleKinds lengths = kindsByLength(data);
        QCOMPARE(lengths.names, (std::vector<std::string>{"1–2 words", "3 words", "4 words"}));
        QCOMPARE(lengths.ofRow, (std::vector{0, 1, 2, 0, 0, 2}));
        QCOMPARE(kindsByNegation(data).ofRow, (std::vector{1, 0, 0, 1, 1, 0}));

        QCOMPARE(kindsByCategory(data).names.size(), 1U);
        for (std::size_t row = 0; row < 6; ++row) {
            data.examples[row].category = std::string(1, "abcdee"[row]);
        }
        const ExampleKinds categories = kindsByCategory(data);
        QCOMPARE(categories.names, (std::vector<std::string>{"e", "a", "b", "c", "others"}));
        QCOMPARE(categories.ofRow, (std::vector{1, 2, 3, 4, 0, 0}));
    }
};

HEADWAY_SUITE(HeadsTest)
#include "heads_test.moc"
