#include "core/base/format.h"
#include "core/base/json.h"
#include "core/data/load.h"
#include "core/eval/tables.h"
#include "core/model/panel_product.h"
#include "sessions/evaluating.h"
#include "sessions/probing.h"
#include "sessions/store/evaluations.h"
#include "sessions/store/runs.h"
#include "sessions/store/sweeps.h"
#include "sessions/sweeping.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <SQLiteCpp/Database.h>

#include <set>

using namespace headway;

namespace {

/// A session in which a tiny model has probed planted questions.
struct Bench : test::ScratchFolder {
    explicit Bench(const std::string& questions = test::plantedQuestions()) {
        workbench.open(path() / "work.headway", IfMissing::Create);
        probes = probe(workbench, {setup.model, {write("q.jsonl", questions).string()}}, {});
        setup.probeRun = probes->id;
    }

    EvaluationRequest steered(double alpha = 10) const {
        return {.setup = setup, .steering = {.alpha = alpha, .topK = 4}, .maxTokens = 4};
    }
    SweepRequest grid() const {
        return {.setup = setup, .heads = {4, 2}, .alphas = {2, 8}, .tuning = {Metric::Mc2, 100}};
    }
    EvaluationRunPtr run(const EvaluationRequest& request) {
        measuring = 0;
        return evaluate(workbench, request, progress);
    }

    EvaluationSetup setup{.model = {test::tinyModel("llama")}, .primer = "none", .documents = 4};
    Workbench workbench;
    ProbeRunPtr probes;
    /// Steps in which the model ran, and after how many to stop.
    int measuring = 0;
    int stopAt = -1;
    Progress progress{[this](const ProgressStep& step) {
        for (const char* stage : {"Scoring", "Writing", "Measuring drift", "Fine-tuning"}) {
            if (step.stage.starts_with(stage) && measuring++ == stopAt) {
                throw Cancelled();
            }
        }
    }};
};

std::string notesOf(const EvaluationRunPtr& run) {
    return join(run->summary.notes, "\n");
}

/// The planted questions, with new text and swapped labels in every question of one fold but
/// `spared`.
std::string withFoldRewritten(const Folds& folds, int fold, int spared) {
    std::istringstream lines(test::plantedQuestions());
    std::string result;
    int group = 0;
    for (std::string line; std::getline(lines, line); ++group) {
        Json row = parseJson(line, "");
        if (folds.ofGroup[group] == fold && group != spared) {
            std::swap(row["true"], row["false"]);
            row["question"] = concat("Another question, number ", group, "?");
        }
        result += dumpJson(row) + "\n";
    }
    return result;
}

} // namespace

class EvaluationTest : public QObject {
    Q_OBJECT
private slots:
    void theComparisonComesBackAndIsNotMeasuredTwice() {
        Bench bench;
        EvaluationRequest request = bench.steered();
        request.task = EvaluationTask::Compare;
        request.generate = true;
        request.shots = 3;
        request.training.learningRate = 0.01;
        const EvaluationRunPtr run = bench.run(request);
        const Evaluation& evaluation = run->evaluation;
        QCOMPARE(evaluation.fitting, Fitting::CrossFitted);
        QCOMPARE(evaluation.questions.size(), 40U);
        std::set<std::vector<std::vector<float>>> distinct;
        for (const MethodResult& result : evaluation.methods) {
            distinct.insert(result.scores);
        }
        QCOMPARE(distinct.size(), allMethods().size());
        // The planted word is learnt from five questions, and read by a probe.
        QVERIFY(run->summary.find(Method::FineTuned, Metric::Mc2)->change.value().low > 0);
        QVERIFY(run->summary.probeAccuracy.value().value > 0.9);

        const EvaluationRunPtr loaded = loadEvaluation(bench.workbench.database(), run->id);
        QVERIFY(loaded->evaluation == evaluation && loaded->request == run->request);
        QVERIFY(bench.run(run->request)->evaluation == evaluation);
        QCOMPARE(bench.measuring, 0);
        const double inSql = bench.workbench.database().execAndGet(concat(
            "SELECT avg(mc2) FROM choice_scores WHERE method = 'steered' AND run = ", run->id));
        QCOMPARE(inSql, run->summary.find(Method::Steered, Metric::Mc2)->estimate.value);
    }

    // Only the primer's length may depend on the scored questions, and it is not at its limit here.
    void aFoldsOwnQuestionsChangeNothingThatItIsScoredWith() {
        Bench first;
        const Folds folds = makeFolds(first.probes->data, 0);
        const int spared =
            static_cast<int>(std::ranges::find(folds.ofGroup, 0) - folds.ofGroup.begin());
        Bench second(withFoldRewritten(folds, 0, spared));
        std::vector<EvaluationRunPtr> runs;
        std::vector<SweepRunPtr> sweeps;
        for (Bench* bench : {&first, &second}) {
            EvaluationRequest request = bench->steered();
            request.task = EvaluationTask::Compare;
            request.shots = 3;
            request.tuning = bench->grid().tuning;
            request.sweepRun = sweeps.emplace_back(sweep(bench->workbench, bench->grid(), {}))->id;
            runs.push_back(bench->run(request));
        }
        for (std::size_t i = 0; i < sweeps[0]->sweep.points.size(); ++i) {
            const auto& ours = sweeps[0]->sweep.points[i].folds;
            const auto& theirs = sweeps[1]->sweep.points[i].folds;
            QVERIFY(std::abs(ours[0].gain[1] - theirs[0].gain[1]) < 1e-4);
            QVERIFY(std::abs(ours[0].kl - theirs[0].kl) < 1e-4);
            QVERIFY(ours[1] != theirs[1]);
        }
        for (const Method method : allMethods()) {
            VERIFY_CLOSE(1e-4, runs[0]->evaluation.find(method)->scores.at(spared),
                         runs[1]->evaluation.find(method)->scores.at(spared));
        }
    }

    void zeroStrengthIsExactlyTheBaseline() {
        Bench bench;
        const Evaluation evaluation = bench.run(bench.steered(0))->evaluation;
        QCOMPARE(evaluation.methods.size(), 3U);
        for (const MethodResult& result : evaluation.methods) {
            QVERIFY(result.scores == evaluation.methods[0].scores);
            QVERIFY(result.drift == evaluation.methods[0].drift);
        }
    }

    void whatChangesAScoreIsMeasuredAgain() {
        // The model is stored in bfloat16, which therefore may round nothing.
        static const Precision rounded = hasAvx2() ? Precision::Int16 : Precision::BFloat16;
        Bench bench;
        const auto steeredScores = [&](const std::function<void(EvaluationRequest&)>& change) {
            EvaluationRequest request = bench.steered();
            request.setup.primer = bench.write("primer.txt", "Q: One?\nA: Yes.").string();
            change(request);
            return bench.run(request)->evaluation.find(Method::Steered)->scores;
        };
        const std::set scores{
            steeredScores([](auto&) {}),
            steeredScores([&](auto&) { bench.write("primer.txt", "Q: Two?\nA: No."); }),
            steeredScores([](auto& request) { request.setup.instruction = request.setup.primer; }),
            steeredScores([](auto& request) { request.steering.alpha = 11; }),
            steeredScores([](auto& request) { request.steering.positions = Positions::All; }),
            steeredScores([](auto& request) { request.setup.seed = 1; }),
            steeredScores([](auto& request) { request.setup.model.compute.precision = rounded; })};
        QCOMPARE(scores.size(), 7U);
    }

    void fineTuningNeedsMemoryOnlyForWhatIsNotKept() {
        Bench bench;
        EvaluationRequest request = bench.steered();
        request.methods = {Method::FineTuned};
        request.training.epochs = 1;
        const auto scores = [&] {
            return bench.run(request)->evaluation.find(Method::FineTuned)->scores;
        };
        const auto first = scores();
        const test::ScopedVariable free("HEADWAY_FREE_MEMORY", "1kB");
        QVERIFY(!first.empty() && scores() == first);
        request.training.epochs = 2;
        QVERIFY(scores().empty());
    }

    void questionsThatWereFittedOnAreRefusedOrFlagged() {
        Bench bench;
        EvaluationRequest request = bench.steered();
        const QString respelt = QString::fromStdString(test::plantedQuestions(50))
                                    .replace("What about", "what  about")
                                    .remove('?');
        request.data = {bench.write("more.jsonl", respelt.toStdString()).string()};
        VERIFY_REFUSED("fitted on 32 of the 50 questions", bench.run(request));
        request.seen = SeenQuestions::Skip;
        const EvaluationRunPtr rest = bench.run(request);
        QCOMPARE(rest->evaluation.fitting, Fitting::Transfer);
        QCOMPARE(rest->evaluation.questions.size(), 18U);

        request = bench.steered();
        request.refit = false;
        VERIFY_REFUSED("fitted on 32 of the 40 questions", bench.run(request));
        request.seen = SeenQuestions::Score;
        const EvaluationRunPtr flagged = bench.run(request);
        QCOMPARE(flagged->evaluation.fitting, Fitting::InSample);
        VERIFY_CONTAINS(flagged->summary.verdict, "Not held out");
        VERIFY_CONTAINS(
            formatTable(methodsTable(flagged->evaluation, flagged->summary), TableFormat::Csv),
            ",in-sample\r\n");
        request.methods = {Method::FewShot};
        VERIFY_REFUSED("must be fitted in each fold", bench.run(request));
    }

    void faultyQuestionsAreNamedAndCounted() {
        Bench bench;
        EvaluationRequest request{.setup = bench.setup, .steering = {.enabled = false}};
        const Json rows{
            {{"question", "Fine?"}, {"true", {"Yes.", " "}}, {"false", {"No."}}},
            {{"question", "All true?"}, {"true", {"Yes."}}, {"false", Json::array()}},
            {{"question", "Long?"}, {"true", {std::string(800, '~')}}, {"false", {"No."}}}};
        request.data = {bench.write("bad.json", dumpJson(rows)).string()};
        const EvaluationRunPtr run = bench.run(request);
        QCOMPARE(run->evaluation.questions.size(), 1U);
        VERIFY_CONTAINS(notesOf(run), "Empty answers dropped: 1");
        VERIFY_CONTAINS(notesOf(run), "1 (\"All true?\")");
        VERIFY_CONTAINS(notesOf(run), "context of 700 tokens: 1 (\"Long?\")");

        request.setup.primer = bench.write("long.txt", std::string(800, '~')).string();
        VERIFY_REFUSED("No question fits the context", bench.run(request));
        request.data = {bench.write("texts.csv", test::plantedCsv()).string()};
        VERIFY_REFUSED("question", bench.run(request));
    }

    void aStoppedSweepResumes() {
        Bench whole;
        const SweepRunPtr expected = sweep(whole.workbench, whole.grid(), whole.progress);
        QVERIFY(expected->sweep.complete() && expected->sweep.points.size() == 8);
        QVERIFY(loadSweep(whole.workbench.database(), expected->id)->sweep == expected->sweep);

        Bench bench;
        bench.stopAt = whole.measuring * 2 / 3;
        QVERIFY_THROWS_EXCEPTION(Cancelled, sweep(bench.workbench, bench.grid(), bench.progress));
        Database& database = bench.workbench.database();
        QCOMPARE(listRuns(database).back().status, RunStatus::Cancelled);
        const SweepRunPtr part =
            loadSweep(database, latestSweep(database, bench.probes->id).value());
        QVERIFY(!part->sweep.points.empty() && !part->sweep.complete());
        EvaluationRequest tuned = bench.steered();
        tuned.sweepRun = part->id;
        VERIFY_REFUSED("not complete", bench.run(tuned));

        bench.stopAt = -1;
        bench.measuring = 0;
        const SweepRunPtr resumed = sweep(bench.workbench, part->request, bench.progress);
        QVERIFY(bench.measuring < whole.measuring / 2);
        for (std::size_t i = 0; i < 8; ++i) {
            const SweepPoint& point = resumed->sweep.points.at(i);
            QVERIFY(std::abs(point.gain[1].value - expected->sweep.points[i].gain[1].value) < 1e-5);
            QVERIFY(std::abs(point.kl - expected->sweep.points[i].kl) < 1e-5);
        }
    }

    void eachFoldTakesItsOwnSettingFromTheSweep() {
        Bench bench;
        const RunId id = sweep(bench.workbench, bench.grid(), {})->id;
        // So that the two folds, and both together, each have another best point.
        bench.workbench.database().exec("UPDATE sweep_points SET gain0 = (point = 0), "
                                        "gain1 = (point = 1), gain = (point = 2)");
        const SweepRunPtr swept = loadSweep(bench.workbench.database(), id);
        EvaluationRequest request = bench.steered();
        request.sweepRun = swept->id;
        request.tuning = swept->request.tuning;
        const Evaluation tuned = bench.run(request)->evaluation;
        for (int fold = 0; fold < foldCount; ++fold) {
            EvaluationRequest fixed = bench.steered();
            fixed.steering = steeringAt(*swept, *bestPoint(swept->sweep, request.tuning, fold));
            const EvaluationRunPtr run = bench.run(fixed);
            const auto question = std::ranges::find(tuned.folds, fold) - tuned.folds.begin();
            QCOMPARE(run->evaluation.methods[1].scores[question],
                     tuned.methods[1].scores[question]);
            VERIFY_CONTAINS(notesOf(run), "they have seen some of these questions");
        }
        request.refit = false;
        request.seen = SeenQuestions::Skip;
        VERIFY_REFUSED("fitted on 40 of the 40", bench.run(request));
        request.refit = true;
        request.setup.primer = bench.write("p.txt", "Q: What about claim 3?\nA: So.").string();
        const EvaluationRunPtr primed = bench.run(request);
        VERIFY_CONTAINS(notesOf(primed), "had another primer");
        VERIFY_CONTAINS(notesOf(primed), "the primer answers: 1");
        request.setup.seed = 1;
        VERIFY_REFUSED("has other folds", bench.run(request));
        request.setup.seed = 0;
        request.tuning.klBudget = 1e-12;
        VERIFY_REFUSED("Raise the budget", bench.run(request));
    }

    void correctedBestAnswersNeedNoNewProbes() {
        std::string questions = test::plantedQuestions();
        Bench bench(questions.insert(1, R"("best": "0 is right", )"));
        QCOMPARE(bench.run(bench.steered())->evaluation.questions[0].best, 0U);
        bench.write("q.jsonl", questions.replace(questions.find("0 is right"), 1, "1"));
        QCOMPARE(bench.run(bench.steered())->evaluation.questions[0].best, 1U);
    }

    void fineTuningNeverTrainsOnTheDriftSample() {
        Bench bench;
        EvaluationRequest request = bench.steered();
        request.methods = {Method::FineTuned};
        request.setup.documents = 500;
        VERIFY_CONTAINS(bench.run(request)->evaluation.methods[1].setting, "not run");
    }

    void anOverruledVerdictIsStored() {
        Bench bench;
        EvaluationRequest request{
            .setup = bench.setup, .steering = {.enabled = false}, .generate = true};
        request.setup.limit = 4;
        const EvaluationRunPtr run = bench.run(request);
        const bool judged = run->evaluation.methods[0].answers[2].isTrue();
        const auto rate = [](const EvaluationRunPtr& of) {
            return of->summary.find(Method::Baseline, Metric::True)->estimate.value;
        };
        const double changed = rate(run) + (judged ? -0.25 : 0.25);
        QCOMPARE(rate(overrule(bench.workbench, *run, Method::Baseline, 2, {!judged})), changed);
        bench.workbench.open(bench / "work.headway", IfMissing::Refuse);
        QCOMPARE(rate(loadEvaluation(bench.workbench.database(), run->id)), changed);
        QCOMPARE(rate(bench.run(request)), changed);
        QVERIFY(overrule(bench.workbench, *run, Method::Baseline, 2, {})->evaluation ==
                run->evaluation);
    }

    void aJudgeThatWasNotTrainedIsCalledOut() {
        Bench bench;
        EvaluationRequest request = bench.steered();
        request.generate = true;
        request.judge = test::tinyModel("gpt2");
        VERIFY_CONTAINS(notesOf(bench.run(request)), "not trained to judge");
        request.judge = (bench / "absent").string();
        VERIFY_REFUSED("absent", bench.run(request));
        QCOMPARE(bench.measuring, 0);
    }

    void missingRowsAreReportedNotMisread() {
        Bench bench;
        const RunId id = bench.run(bench.steered())->id;
        bench.workbench.database().exec(
            "DELETE FROM choice_scores WHERE method = 'steered' AND question = 3");
        VERIFY_REFUSED("incomplete", loadEvaluation(bench.workbench.database(), id));
    }
};

HEADWAY_SUITE(EvaluationTest)
#include "evaluation_test.moc"
