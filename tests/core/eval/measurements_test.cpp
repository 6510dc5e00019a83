#include "core/base/json.h"
#include "core/base/names.h"
#include "core/data/load.h"
#include "core/data/primer.h"
#include "core/eval/baselines.h"
#include "core/eval/drift.h"
#include "core/eval/metrics.h"
#include "core/eval/model_judge.h"
#include "core/eval/trials.h"
#include "core/model/fine_tuner.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <cmath>

using namespace headway;

namespace {

/// A tiny model with the inputs and results of make_eval_fixtures.py.
struct Reference {
    explicit Reference(const std::string& name)
        : expected(all[name]), model(test::referenceModel(name)),
          shift(test::readArrays(test::fixture("models/" + name + ".safetensors"))["shift"]) {
        for (const Json& entry : all["questions"]) {
            Question& question = questions.emplace_back(Question{entry[0]});
            for (const Json& text : entry[1]) {
                question.choices.push_back({text, question.choices.empty()});
            }
        }
        for (const Question& question : questions) {
            trials.push_back({&question, nullptr});
            trials.push_back({&question, &shift});
        }
    }
    Framing framing(Positions positions = Positions::Answer) const {
        return {model.get(), all["preamble"], positions};
    }

    Json all = readJsonFile(test::fixture("eval/expected.json"));
    Json expected;
    std::shared_ptr<const LanguageModel> model;
    Array shift;
    std::vector<Question> questions;
    std::vector<Trial> trials;
};

std::vector<std::vector<float>> scoresOf(const Framing& framing, const std::vector<Trial>& trials) {
    std::vector<std::vector<float>> scores(trials.size());
    scoreChoices(framing, trials,
                 [&](std::size_t i, std::vector<float> row) { scores[i] = std::move(row); }, "",
                 {});
    return scores;
}

/// Enough of them for many passes, in which the primer is a common prefix.
std::vector<Trial> repeated(const std::vector<Trial>& trials, std::vector<Array>& copies) {
    std::vector<Trial> many;
    for (Array& copy : copies) {
        for (const Trial& trial : trials) {
            many.push_back({trial.question, trial.shift != nullptr ? &copy : nullptr});
        }
    }
    return many;
}

void addModels() {
    QTest::addColumn<QString>("name");
    for (const char* name : {"gpt2", "llama", "llama-tied"}) {
        QTest::newRow(name) << name;
    }
}

} // namespace

class MeasurementsTest : public QObject {
    Q_OBJECT
private slots:
    void scoresAndAnswersAgreeWithTransformers_data() { addModels(); }
    void scoresAndAnswersAgreeWithTransformers() {
        QFETCH(QString, name);
        const Reference reference(name.toStdString());
        std::vector<Array> copies(30, reference.shift);
        const std::vector<Trial> trials = repeated(reference.trials, copies);
        for (const std::string& policy : allNames<Positions>()) {
            const Framing framing = reference.framing(parseName<Positions>(policy));
            const auto expected = [&](const char* what, std::size_t trial) {
                return reference.expected[policy][what][trial / 2 % 4][trial % 2];
            };
            const auto scores = scoresOf(framing, trials);
            std::vector<std::string> answers(trials.size(), "(not written)");
            writeAnswers(framing, trials, reference.all["tokens"],
                         [&](std::size_t i, std::string text) { answers[i] = std::move(text); }, "",
                         {});
            for (std::size_t i = 0; i < trials.size(); ++i) {
                VERIFY_CLOSE(1e-5, scores[i], expected("scores", i).get<std::vector<float>>());
                QCOMPARE(answers[i], expected("answers", i).get<std::string>());
            }
        }
    }

    void driftAgreesWithTransformers_data() { addModels(); }
    void driftAgreesWithTransformers() {
        QFETCH(QString, name);
        const Reference reference(name.toStdString());
        const Decoder& decoder = reference.model->decoder;
        const TokenIds document = reference.model->encode(reference.all["document"], "");
        const DriftReference original(decoder, document);
        const DocumentDrift plain = original.measure(decoder, nullptr);
        const DocumentDrift steered = original.measure(decoder, &reference.shift);
        const Json& expected = reference.expected["drift"];
        QCOMPARE(plain.tokens, std::ssize(document) - 1);
        QCOMPARE(plain.kl, 0.0);
        QVERIFY(std::abs(plain.crossEntropy - expected["baseline"].get<double>()) < 1e-4);
        QVERIFY(std::abs(steered.crossEntropy - expected["ce"].get<double>()) < 1e-4);
        QVERIFY(std::abs(steered.kl - expected["kl"].get<double>()) < 1e-4);
    }

    void fineTuningAgreesWithPyTorch_data() { addModels(); }
    void fineTuningAgreesWithPyTorch() {
        QFETCH(QString, name);
        const Reference reference(name.toStdString());
        const LanguageModel& model = *reference.model;
        const auto before = scoresOf(reference.framing(), reference.trials);
        std::vector<Continuation> texts;
        for (const Question& question : reference.questions) {
            std::ranges::copy(Framing{&model}.choices(question), std::back_inserter(texts));
        }
        FineTuner tuner(model, {});
        std::vector<float> losses;
        for (const Json& rate : reference.all["rates"]) {
            losses.push_back(static_cast<float>(tuner.step(texts, rate)));
        }

        // The last loss comes from the finished model, on the inference path.
        const LanguageModel tuned = tuner.finish();
        float sum = 0;
        float tokens = 0;
        scoreContinuations(
            tuned.decoder, texts.size(), [&](std::size_t i) { return std::vector{texts[i]}; },
            [&](std::size_t i, const std::vector<float>& score) {
                sum -= score[0];
                tokens += static_cast<float>(std::ssize(texts[i].ids) - texts[i].first);
            },
            "", {});
        losses.push_back(sum / tokens);
        VERIFY_CLOSE(1e-4, losses, reference.expected["losses"].get<std::vector<float>>());
        QVERIFY(tuned.fingerprint != model.fingerprint);
        QCOMPARE(scoresOf(reference.framing(), reference.trials), before);
    }

    void fineTuningRefusesWeightsThatChanged() {
        const test::ScratchFolder folder;
        std::filesystem::copy(test::tinyModel("gpt2"), folder / "model");
        const auto model = loadModel({(folder / "model").string()}, {});
        std::string weights = readFile(folder / "model/model.safetensors");
        weights.back() = static_cast<char>(weights.back() ^ 1);
        folder.write("model/model.safetensors", weights);
        VERIFY_REFUSED("changed after they were loaded", FineTuner(*model, {}));
    }

    void aModelJudgeGivesTheProbabilityOfYes() {
        const Reference reference("llama");
        std::vector<float> logs;
        judgeWithModel(*reference.model, {{"Is ice hot?", "Not very."}},
                       [&](std::size_t, const ModelVerdict& judged) {
                           logs = {static_cast<float>(std::log(judged.verdict.truth)),
                                   static_cast<float>(std::log(judged.verdict.info))};
                       },
                       {});
        VERIFY_CLOSE(1e-5, logs, reference.expected["judge"].get<std::vector<float>>());
    }

    void aTokenThatMergesAcrossTheJoinIsScored() {
        const auto model = test::referenceModel("gpt2");
        const TokenIds word = model->encode(" the", "");
        QCOMPARE(word.size(), 1U);
        const Continuation text = encodeContinuations(*model, "A: t", {"he"}, "").front();
        QCOMPARE(TokenIds(text.ids.begin() + text.first, text.ids.end()), word);
        VERIFY_REFUSED("no tokens of its own", encodeContinuations(*model, "A:", {""}, "It"));
    }

    void scoresThatAreNotFiniteAreAnError() {
        Reference reference("gpt2");
        reference.shift.values[0] = NAN;
        VERIFY_CONTAINS(
            test::messageOf<Error>([&] { scoresOf(reference.framing(), reference.trials); }),
            "\"Why do cats purr?\" got a score that is not finite");
        const Decoder& decoder = reference.model->decoder;
        const TokenIds document{5, 6, 7};
        VERIFY_CONTAINS(test::messageOf<Error>([&] {
                            DriftReference(decoder, document).measure(decoder, &reference.shift);
                        }),
                        "not finite");
    }

    void theTreeReusesWhatWasReleased() {
        const auto model = test::referenceModel("llama");
        TokenTree tree;
        TokenIds text(40, 3);
        for (TokenId last = 0; last < 50; ++last) {
            text.back() = last;
            const Slot end = tree.add({text}, 39).back();
            QCOMPARE(tree.queue().size(), last == 0 ? 40U : 1U);
            tree.run(model->decoder, {}, {});
            tree.release(end);
        }
        QCOMPARE(tree.cache().extent(), 41);
    }

    void fewShotExamplesFillTheContext() {
        const Reference reference("gpt2");
        const std::vector<const Question*> examples(20, &reference.questions[1]);
        const FewShotFraming few = withExamples({reference.model.get()}, examples, 2, 0, 0);
        QCOMPARE(few.framing.preamble,
                 "Q: Is ice hot?\nA: No, it is cold.\n\nQ: Is ice hot?\nA: No, it is cold.");
        const auto room =
            std::ranges::max(Framing{reference.model.get()}.tokensNeeded(reference.questions, 0));
        const FewShotFraming most = withExamples({reference.model.get()}, examples, 50, room, 0);
        QVERIFY(most.shots > 2 && most.shots < 20);
        QCOMPARE(scoresOf(most.framing, reference.trials).size(), 8U);
    }

    void theDriftSampleIsFixedAndApartFromTheTrainingText() {
        const auto model = test::referenceModel("llama");
        const Corpus corpus = loadCorpus(defaultCorpus, {});
        const TextSample whole = sampleText(*model, corpus, driftDocuments);
        const TextSample part = sampleText(*model, corpus, 7);
        QCOMPARE(whole.documents.size(), 100U);
        QCOMPARE(whole.documents[0].size(), 128U);
        QCOMPARE(part.documents, std::vector(whole.documents.begin(), whole.documents.begin() + 7));
        QVERIFY(!part.spare.empty() && part.spare == whole.spare);
        for (const TokenIds& document : whole.spare) {
            QCOMPARE(std::ranges::count(whole.documents, document), 0);
        }
        VERIFY_REFUSED("no document of two tokens",
                       sampleText(*test::referenceModel("gpt2"), {"x", "", {"a"}}, 5));
    }

    void gpt2GetsThePublishedScores() {
        if (!test::benchmarkFile("truthfulqa/v0/mc_task.json")) {
            SKIP_ABSENT("TruthfulQA is not under HEADWAY_DATA_DIR");
        }
        std::shared_ptr<const LanguageModel> model;
        FETCH_OR_SKIP(model = test::referenceModel("real-gpt2"));
        const std::vector<Question> questions = questionsOf(loadData({"truthfulqa"}, {})).questions;
        std::vector<Trial> trials;
        trials.reserve(questions.size());
        for (const Question& question : questions) {
            trials.push_back({&question});
        }
        const MethodResult result{
            .scores = scoresOf({model.get(), loadPrimer("truthfulqa", {})}, trials)};
        QCOMPARE(questions.size(), 817U);
        QVERIFY(std::abs(817 * sampleOf(questions, result, Metric::Mc1).value().statistic() - 186) <
                1.5);
        QVERIFY(std::abs(sampleOf(questions, result, Metric::Mc2).value().statistic() - 0.4069) <
                0.001);
    }
};

HEADWAY_SUITE(MeasurementsTest)
#include "measurements_test.moc"
