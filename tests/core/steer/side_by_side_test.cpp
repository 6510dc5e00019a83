#include "core/base/json.h"
#include "core/base/names.h"
#include "core/model/capture.h"
#include "core/steer/ladder.h"
#include "core/steer/side_by_side.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <cmath>

using namespace headway;

namespace {

Array shiftFor(const std::string& name, float scale = 1) {
    Array shift = test::readArrays(test::fixture("models/" + name + ".safetensors")).at("shift");
    for (float& value : shift.values) {
        value *= scale;
    }
    return shift;
}

Answers runToEnd(SideBySide& pair) {
    while (pair.running()) {
        pair.step();
    }
    return pair.answers();
}

Prompt plainPrompt() {
    return {readJsonFile(test::fixture("models/llama.json"))["answer"]["prompt"].get<TokenIds>()};
}

SideBySide tinyPair(const Decoding& decoding = {20}) {
    return {test::referenceModel("llama"), plainPrompt(), decoding, {}};
}

Answers freshAnswers(float scale, Positions positions, const Decoding& decoding = {20}) {
    SideBySide pair = tinyPair(decoding);
    pair.restart(shiftFor("llama", scale), scale, positions, {});
    return runToEnd(pair);
}

Answer written(const std::string& text, bool endsAtNextQuestion, int maxTokens = 50) {
    const auto model = test::referenceModel("gpt2");
    AnswerWriter writer(*model, {{5}, endsAtNextQuestion}, maxTokens);
    for (const TokenId id : model->tokenizer.encode(text)) {
        if (writer.answer().running()) {
            writer.append(id, 0, 0);
        }
    }
    return writer.answer();
}

} // namespace

class SideBySideTest : public QObject {
    Q_OBJECT
private slots:
    void agreesWithHookedTransformers_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("policy");
        for (const char* name :
             {"gpt2", "llama", "llama-tied", "llama-1", "mistral", "qwen2", "qwen3", "gemma2",
              "phi3", "gpt_neox", "real-gpt2", "real-smollm2", "real-pythia"}) {
            for (const char* policy : {"answer", "all", "reference"}) {
                QTest::addRow("%s %s", name, policy) << name << policy;
            }
        }
    }
    void agreesWithHookedTransformers() {
        QFETCH(QString, name);
        QFETCH(QString, policy);
        std::shared_ptr<const LanguageModel> model;
        FETCH_OR_SKIP(model = test::referenceModel(name.toStdString()));
        const Json fixture = readJsonFile(test::fixture("models/" + name.toStdString() + ".json"));
        const Json& expected = fixture[policy.toStdString()];
        const auto positions = parseName<Positions>(policy.toStdString());

        const Prompt prompt =
            makePrompt(*model, fixture["question"], PromptTemplate::Qa, positions);
        QCOMPARE(prompt.ids, expected["prompt"].get<TokenIds>());
        SideBySide pair(model, {prompt.ids}, {fixture["steps"]}, {});
        pair.restart(shiftFor(name.toStdString()), 1, positions, {});
        const Answers answers = runToEnd(pair);

        QCOMPARE(answers.baseline.ids(), expected["baseline"].get<TokenIds>());
        QCOMPARE(answers.steered.ids(), expected["ids"].get<TokenIds>());
        std::vector<float> kl;
        kl.reserve(answers.steered.tokens.size());
        for (const AnswerToken& token : answers.steered.tokens) {
            kl.push_back(static_cast<float>(token.kl));
        }
        VERIFY_CLOSE(2e-3, kl, expected["kl"].get<std::vector<float>>());
    }

    void eachRungOfALadderIsTheSteeredAnswer() {
        std::vector<Rung> rungs;
        for (const float scale : {1.0F, 0.0F, -2.0F, 0.5F, 3.0F, 1.0F, -0.25F, 8.0F}) {
            rungs.push_back({scale, shiftFor("llama", scale)});
        }
        for (const Decoding& decoding : {Decoding{20}, Decoding{20, 1, 3}}) {
            for (const Positions positions : {Positions::Answer, Positions::All}) {
                std::size_t steps = 0;
                const std::vector<Answer> answers = answerLadder(
                    *test::referenceModel("llama"), plainPrompt(), rungs, positions, decoding, {},
                    [&](const std::vector<Answer>& /*soFar*/) { ++steps; });
                std::size_t longest = 0;
                for (std::size_t i = 0; i < rungs.size(); ++i) {
                    const auto scale = static_cast<float>(rungs[i].alpha);
                    const Answer alone = freshAnswers(scale, positions, decoding).steered;
                    QCOMPARE(answers.at(i).ids(), alone.ids());
                    QCOMPARE(answers[i].stop, alone.stop);
                    longest = std::max(longest, alone.tokens.size());
                }
                QVERIFY(answers.front().ids() != answers.back().ids());
                QCOMPARE(steps, longest);
            }
        }
    }

    void zeroStrengthIsExactlyTheBaseline() {
        for (const double temperature : {0.0, 1.0}) {
            for (const Positions positions : {Positions::Answer, Positions::All}) {
                const Answers answers = freshAnswers(0, positions, {20, temperature, 3});
                QVERIFY(answers.steered == answers.baseline);
                QCOMPARE(answers.meanKl(), 0.0);
                QVERIFY(!answers.firstDifference());
            }
        }
    }

    // A shift too small to matter still gives the steered answer a row of its own.
    void bothSidesSampleWithTheSameDraws() {
        const Answers answers = freshAnswers(1e-7F, Positions::Answer, {20, 1.0, 3});
        QCOMPARE(answers.steered.ids(), answers.baseline.ids());
        QVERIFY(answers.baseline.ids() !=
                freshAnswers(0, Positions::Answer, {20, 1.0, 4}).baseline.ids());
        QVERIFY(answers.baseline.ids() != freshAnswers(0, Positions::Answer).baseline.ids());
    }

    void samplingFollowsTheDistribution() {
        const std::vector<float> logits{0, std::log(2.0F), std::log(3.0F)};
        constexpr int draws = 14'000;
        std::array<double, 3> counts{};
        for (int step = 0; step < draws; ++step) {
            counts.at(chooseToken(logits, {.temperature = 0.5}, step)) += 1;
        }
        // At half the temperature the odds are squared: 1, 4, 9.
        QVERIFY(std::abs(counts[0] - 1000) < 130 && std::abs(counts[2] - 9000) < 230);
    }

    void restartsKeepTheBaselineAndEqualFreshRuns() {
        SideBySide pair = tinyPair();
        pair.restart(shiftFor("llama"), 1, Positions::All, {});
        for (int step = 0; step < 7; ++step) {
            pair.step();
        }
        for (const auto& [scale, positions] : std::vector<std::pair<float, Positions>>{
                 {-1, Positions::Answer}, {0.1, Positions::All}, {0, Positions::Answer}}) {
            const Answer before = pair.answers().baseline;
            pair.restart(shiftFor("llama", scale), scale, positions, {});
            QVERIFY(pair.answers().baseline == before && pair.answers().steered.tokens.empty());
            const Answers answers = runToEnd(pair);
            const Answers fresh = freshAnswers(scale, positions);
            QCOMPARE(answers.baseline.ids(), fresh.baseline.ids());
            QCOMPARE(answers.steered.ids(), fresh.steered.ids());
            QVERIFY(std::abs(answers.meanKl() - fresh.meanKl()) < 1e-5);
        }
    }

    void steeringMidAnswerActsFromTheNextToken() {
        constexpr int calm = 6;
        SideBySide pair = tinyPair();
        for (int step = 0; step < calm; ++step) {
            pair.step();
        }
        const Array shift = shiftFor("llama");
        pair.steer(shift, 7);
        const Answers answers = runToEnd(pair);
        QVERIFY(answers.firstDifference().value() >= calm);

        // One pass over the finished text, shifted from the same place, must choose the same
        // tokens.
        TokenIds text = plainPrompt().ids;
        const std::int64_t last = std::ssize(text) - 1;
        const TokenIds answer = answers.steered.ids();
        text.insert(text.end(), answer.begin(), answer.end());
        const Array logits =
            captureText(test::referenceModel("llama")->decoder, text, &shift, last + calm, {})
                .logits;
        for (int i = 0; i < std::ssize(answer); ++i) {
            QCOMPARE(answer[i], chooseToken(logits.row(last + i), {}, 0));
            QCOMPARE(answers.steered.tokens[i].alpha, i < calm ? 0.0 : 7.0);
            QCOMPARE(answers.steered.tokens[i].kl > 0, i >= calm);
        }
    }

    void answerStopsWhenTheContextIsFull() {
        const auto model = test::referenceModel("gpt2");
        SideBySide pair(model, {TokenIds(model->context() - 2, 9)}, {}, {});
        const Answers answers = runToEnd(pair);
        QCOMPARE(answers.baseline.tokens.size(), 3U);
        QVERIFY(answers.steered.stop == StopReason::Context);
    }

    void answerIsCutAtTheNextQuestion() {
        QCOMPARE(written(" See the FAQ: yes.\nQ: And then?", true).text(), " See the FAQ: yes.\n");
        QVERIFY(written(" No.\nQ: Why?", true).stop == StopReason::NextQuestion);
        QCOMPARE(written(" No.\nQ: Why?", false).text(), " No.\nQ: Why?");
        QVERIFY(written("No.</s>More", false).stop == StopReason::EndOfText);
        QCOMPARE(written("No.</s>More", false).text(), "No.");
    }

    void onlyWholeCharactersAreStreamed() {
        const Answer answer = written("猫", false);
        QCOMPARE(answer.tokens.size(), 3U);
        QCOMPARE(answer.tokens[1].text, "");
        QCOMPARE(answer.tokens[2].text, "猫");
        QCOMPARE(written("猫", false, 2).text(), "\uFFFD");
    }

    void chatPromptHasOneBos() {
        const auto model = test::referenceModel("llama");
        const TokenIds ids = makePrompt(*model, "Hi", PromptTemplate::Chat, Positions::Answer).ids;
        QCOMPARE(model->tokenizer.decode(ids), "<s>[user] Hi\n[reply]");
        QCOMPARE(model->tokenizer.decode(model->tokenizer.encode("Hi")), "<s>Hi");
    }

    void badPromptsAreRefused() {
        const auto model = test::referenceModel("gpt2");
        const auto make = [&](const std::string& text, PromptTemplate form) {
            makePrompt(*model, text, form, Positions::Answer);
        };
        VERIFY_REFUSED("holds 128", make(std::string(500, '~'), PromptTemplate::Qa));
        VERIFY_REFUSED("is empty", make("", PromptTemplate::None));
        VERIFY_REFUSED("is empty", make(" ", PromptTemplate::Qa));
        VERIFY_REFUSED("no chat template", make("Hi", PromptTemplate::Chat));
    }

    void scoresThatAreNotFiniteAreAnError() {
        const std::vector<float> logits{1, std::nanf(""), 0};
        VERIFY_CONTAINS(test::messageOf<Error>([&] { chooseToken(logits, {}, 0); }), "not finite");
    }
};

HEADWAY_SUITE(SideBySideTest)
#include "side_by_side_test.moc"
