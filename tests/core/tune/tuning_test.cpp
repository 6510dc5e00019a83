#include "core/base/format.h"
#include "core/base/json.h"
#include "core/tune/classifier.h"
#include "core/tune/examples.h"
#include "core/tune/label_matching.h"
#include "core/tune/row_choice.h"
#include "core/tune/tuning.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <algorithm>
#include <set>

using namespace headway;
namespace fs = std::filesystem;

namespace {

using Labels = std::vector<std::string>;
using Columns = std::vector<std::int64_t>;

/// The last word gives the label away.
std::vector<TaskRow> plantedRows(int first, int count) {
    std::vector<TaskRow> rows;
    rows.reserve(count);
    for (int i = first; i < first + count; ++i) {
        rows.push_back({.first = concat("a ", i, i % 2 == 0 ? " man" : " book"),
                        .target = static_cast<double>(i % 2)});
    }
    return rows;
}

/// Three epochs of five steps on a tiny model.
struct Tuning {
    Tuning() {
        data.labels = {"person", "thing"};
        data.train = plantedRows(0, 40);
        data.select = plantedRows(40, 20);
        data.scored = plantedRows(60, 20);
    }

    TuningOutcome run(const Progress& progress = {}) const {
        return fineTune(*base, data, plan, {}, progress);
    }
    void cancelAt(const std::string& stage, std::int64_t done, int time = 1) const {
        const auto onStep = [&](const ProgressStep& step) {
            if (step.stage == stage && step.done == done && --time == 0) {
                throw Cancelled();
            }
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, run({onStep}));
    }
    Classifier saved() const { return Classifier::load({plan.out.string(), "", {}}, {}); }
    double accuracyOn(const std::vector<TaskRow>& rows) const {
        const Array outputs = saved().predict(rows, data.shape, 128, "", {}).outputs;
        double right = 0;
        for (std::int64_t i = 0; i < std::ssize(rows); ++i) {
            right += static_cast<double>((outputs.row(i)[1] > 0.5) == (rows[i].target == 1));
        }
        return right / static_cast<double>(rows.size());
    }

    test::ScratchFolder scratch;
    EncoderModelPtr base = loadEncoder({test::tinyModel("bert"), "", {}}, {});
    TaskData data;
    TuningPlan plan{.recipe = {.learningRate = 3e-3, .batch = 8}, .out = scratch / "out"};
};

std::set<std::string> textsOf(const std::vector<TaskRow>& rows) {
    std::set<std::string> texts;
    for (const TaskRow& row : rows) {
        texts.insert(row.first);
    }
    return texts;
}

} // namespace

class TuningTest : public QObject {
    Q_OBJECT
private slots:
    void itLearnsAPlantedRule() {
        Tuning tuning;
        tuning.plan.recipe.epochs = 16;
        tuning.run();
        QCOMPARE(tuning.accuracyOn(tuning.data.scored), 1.0);
    }

    void theBestEpochIsWrittenAndNotTheLast() {
        // The more it learns, the worse it does on selecting rows that say the opposite.
        Tuning tuning;
        tuning.plan.recipe.epochs = 16;
        for (TaskRow& row : tuning.data.select) {
            row.target = 1 - row.target;
        }
        const TuningOutcome outcome = tuning.run();
        const double best = outcome.steps.at(outcome.chosenStep - 1).selectScore.value_or(-1);
        QVERIFY(best > outcome.steps.back().selectScore);
        for (const StepLosses& step : outcome.steps) {
            QCOMPARE(step.selectScore.has_value(), step.step % 5 == 0);
            QVERIFY(step.selectScore <= best);
        }
        QCOMPARE(tuning.accuracyOn(tuning.data.select), best);
        for (const auto& entry : fs::directory_iterator(tuning.plan.out)) {
            QVERIFY(entry.path().extension() != ".safetensors" ||
                    entry.path().filename() == "model.safetensors");
        }
    }

    void stoppingAnywhereAndTheOrderOfRowsChangeNothing() {
        const Tuning whole;
        const TuningOutcome expected = whole.run();

        Tuning stopped;
        std::ranges::reverse(stopped.data.train);
        stopped.data.scored.clear();
        stopped.cancelAt("Training", 2, 5);
        stopped.cancelAt("Scoring the epoch", 0, 2);
        stopped.cancelAt("Scoring the epoch", 0, 2);
        const TuningOutcome resumed = stopped.run();
        QCOMPARE(resumed.resumedSteps, 15);
        QVERIFY(resumed.steps == expected.steps);
        QCOMPARE(stopped.saved().fingerprint(), whole.saved().fingerprint());

        const TuningOutcome again = stopped.run();
        QVERIFY(again.steps == expected.steps);
        QCOMPARE(again.chosenStep, expected.chosenStep);
    }

    void anotherSeedIsAnotherTrainingAndKeepsOutOfTheFolder() {
        Tuning tuning;
        const std::string name = tuningName(*tuning.base, tuning.data, tuning.plan);
        const TuningOutcome first = tuning.run();
        tuning.plan.seed = 1;
        QVERIFY(tuningName(*tuning.base, tuning.data, tuning.plan) != name);
        VERIFY_REFUSED("differs in", tuning.run());
        tuning.plan.out = tuning.scratch / "other";
        QVERIFY(tuning.run().steps[0].total != first.steps[0].total);
    }

    void aFrozenEncoderIsWrittenUnchanged() {
        Tuning tuning;
        tuning.plan.recipe.frozen = true;
        tuning.run();
        const auto before = test::readArrays(Path(test::tinyModel("bert")) / "model.safetensors");
        int compared = 0;
        for (const auto& [name, tensor] : test::readArrays(tuning.plan.out / "model.safetensors")) {
            if (name.starts_with("bert.e")) {
                QVERIFY(tensor == before.at(name));
                ++compared;
            }
        }
        QCOMPARE(compared, 5 + 3 * 16);
    }

    void budgetsAreNestedAndHeldOutRowsAreNotTrainedOn() {
        TaskData data;
        data.train = plantedRows(0, 200);
        const TuningRows all = chooseRows(data, {}, 0);
        QCOMPARE(all.select.size(), 20U);
        std::set<std::string> both = textsOf(all.train);
        both.merge(textsOf(all.select));
        QCOMPARE(both.size(), 200U);
        QCOMPARE(all.train.size(), 180U);

        const TuningRows few = chooseRows(data, {.rows = 30}, 0);
        QVERIFY(std::ranges::equal(few.train, std::span(all.train).first(30)));
        QVERIFY(few.train != chooseRows(data, {.rows = 30}, 1).train);
        QVERIFY(chooseRows(data, {.epochs = 1}, 0).select.empty());
        QVERIFY(std::ranges::includes(textsOf(sampleRows(data.train, 50, 3)),
                                      textsOf(sampleRows(data.train, 9, 3))));
    }

    void theEstimateCountsWhatIsTrained() {
        Tuning tuning;
        tuning.plan.recipe.rows = 20;
        tuning.data.train = plantedRows(0, 19);
        tuning.data.train.push_back({.first = join(Labels(200, "man"), " ")});
        const TuningCost cost = estimateTuning(*tuning.base, tuning.data, tuning.plan, {});
        QCOMPARE(cost.steps, std::ssize(tuning.run().steps));
        QCOMPARE(cost.trainRows, 20);
        QCOMPARE(cost.cutRows, 1);
        QVERIFY(cost.seconds > cost.secondsPerScoredRow && cost.secondsPerScoredRow > 0);
    }

    void aLongTextKeepsItsMentions() {
        const Tuning tuning;
        const std::string filler = join(Labels(60, "run"), " ");
        TaskRow row{.first = concat(filler, " man run boy run she ", filler), .line = 7};
        for (const char* word : {"she", "man", "boy"}) {
            row.mentions.push_back({row.first.find(word), row.first.find(word) + 3});
        }
        const auto encode = [&](int most) {
            return encodeRows(*tuning.base, {&row, 1}, TaskShape::Mentions, most, {}).front();
        };
        for (const int most : {6, 20}) {
            const TaskExample example = encode(most);
            QCOMPARE(std::ssize(example.ids), std::max(most, 7));
            Labels read;
            for (const auto& [begin, end] : example.spans) {
                read.push_back(tuning.base->tokenizer.decode(
                    std::span(example.ids).subspan(begin, end - begin)));
            }
            QCOMPARE(read, (Labels{"[CLS]", "she", "man", "boy"}));
        }
        row.mentions[1] = {0, 3};
        row.mentions[2] = {row.first.size() - 3, row.first.size()};
        row.first += " " + filler;
        row.mentions[0] = {row.first.size() - 3, row.first.size()};
        VERIFY_REFUSED("line 7", encode(20));
    }

    void labelsAreMatchedByName() {
        const Labels nli{"entailment", "neutral", "contradiction"};
        const Labels unnamed{"LABEL_0", "LABEL_1", "LABEL_2"};
        QCOMPARE(matchLabels("m", {"CONTRADICTION", "Entailment", "neutral"}, {}, nli, {}),
                 (Columns{1, 2, 0}));
        QCOMPARE(matchLabels("m", unnamed, {"neutral", "entailment", "contradiction"}, nli, {}),
                 (Columns{1, 0, 2}));
        VERIFY_REFUSED("--labels", matchLabels("m", unnamed, {}, nli, {}));
        VERIFY_REFUSED("negative, positive",
                       matchLabels("m", {"negative", "positive"}, {}, nli, {}));
        VERIFY_REFUSED("a number", matchLabels("m", {}, {}, nli, {}));
        VERIFY_REFUSED("a number", matchLabels("m", nli, {}, {}, {}));

        Labels warnings;
        const Progress listening{{}, [&](const std::string& text) { warnings.push_back(text); }};
        QCOMPARE(matchLabels("m", {"LABEL_0", "LABEL_1"}, {}, {"bad", "good"}, listening),
                 (Columns{0, 1}));
        QCOMPARE(matchLabels("m", nli, {}, {"0", "1", "2"}, listening), (Columns{0, 1, 2}));
        QCOMPARE(warnings.size(), 2U);

        TaskData data{.labels = {"Neutral"}, .scored = {{.first = "a"}}};
        QCOMPARE(withOtherClasses(data, nli), (Labels{"Neutral", "entailment", "contradiction"}));
        data.labels.emplace_back("odd");
        data.scored.push_back({.first = "b", .target = 1, .line = 9});
        VERIFY_REFUSED("line 9: the classifier has no class \"odd\"", withOtherClasses(data, nli));
    }

    void whatCannotBeTrainedOrScoredIsRefused() {
        Tuning tuning;
        VERIFY_REFUSED("no trained classifier head", Classifier::load(tuning.base->choice, {}));
        tuning.run();
        VERIFY_REFUSED("pronoun scorer",
                       tuning.saved().forTask(TaskShape::Mentions, {"A", "B", "neither"}, {}, {}));
        Json config = readJsonFile(tuning.plan.out / "config.json");
        config["architectures"] = {"BertForTokenClassification"};
        writeFile(tuning.plan.out / "config.json", dumpJson(config));
        VERIFY_REFUSED("whole texts", tuning.saved());

        tuning.data.labels = {"person"};
        VERIFY_REFUSED("\"person\"", tuning.run());
        tuning.data.labels.clear();
        tuning.data.train.clear();
        VERIFY_REFUSED("no rows", tuning.run());
    }
};

HEADWAY_SUITE(TuningTest)
#include "tuning_test.moc"
