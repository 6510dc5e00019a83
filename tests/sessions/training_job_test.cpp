#include "sessions/store/runs.h"
#include "sessions/store/trainings.h"
#include "sessions/training.h"
#include "sessions/training_stops.h"
#include "tests/core/data/no_downloads.h"
#include "tests/support/checks.h"
#include "tests/support/dev_items.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

using namespace headway;

class TrainingJobTest : public QObject {
    Q_OBJECT

    TrainRequest request(const std::string& out, const std::string& model = "bert") const {
        return {.model = {test::tinyModel(model), "", {.threads = 1}},
                .pairs = {.limit = 24},
                .recipe = {.learningRate = 0.01, .epochs = 1, .batch = 4},
                .out = m_folder / out,
                .checkpointSteps = 2};
    }

    test::ScratchFolder m_folder;
    test::SmallDevSplit m_dev;
    std::string m_warnings;
    Progress m_progress{.onWarning = [this](const std::string& text) { m_warnings += text; }};

private slots:
    void aStoppedRunResumesToTheSameResult() {
        Workbench workbench;
        workbench.open(m_folder / "s.headway", IfMissing::Create);
        const TrainRun whole = train(workbench, request("whole"), {}, {});
        QCOMPARE(whole.steps.size(), 6U);
        QCOMPARE(whole.scores.size(), 4U);
        QVERIFY(loadTraining(workbench.database(), whole.id) == whole);

        const auto stopAfterThree = [&](const TrainRun& run) {
            Workbench reader;
            reader.open(m_folder / "s.headway", IfMissing::Refuse);
            QVERIFY(loadTraining(reader.database(), run.id).steps == run.steps);
            if (run.steps.size() == 3) {
                throw Cancelled();
            }
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, train(workbench, request("parts"), stopAfterThree, {}));
        const TrainRun stopped = loadTraining(workbench.database(), whole.id + 1);
        QVERIFY(stopped.status == RunStatus::Cancelled && stopped.scores.size() == 2);
        QCOMPARE(stopped.summary,
                 "Stopped after step 3 of 6; resumable from " + stopped.request.out);
        QVERIFY(canResume(stopped));

        const TrainRun resumed = train(workbench, stopped.request, {}, {});
        QCOMPARE(resumed.resumedSteps, 3);
        QVERIFY(!canResume(loadTraining(workbench.database(), stopped.id)));
        QVERIFY(resumed.steps == whole.steps && resumed.scores == whole.scores);
        QCOMPARE(resumed.fingerprint, whole.fingerprint);
        QVERIFY(resumed.fingerprint != findRun(workbench.database(), whole.id)->modelFingerprint);
    }

    void aDivergedRunCannotResume() {
        Workbench workbench;
        TrainRequest wild = request("wild");
        wild.recipe.learningRate = 1e30;
        wild.scores = false;
        QVERIFY_THROWS_EXCEPTION(Error, train(workbench, wild, {}, {}));
        const TrainRun run = loadTraining(workbench.database(), 1);
        QVERIFY2(run.totalSteps > 0 && !canResume(run), run.summary.c_str());
    }

    void trainsOnWithoutScores() {
        Workbench workbench;
        TrainRequest headless = request("headless", "sentence");
        VERIFY_REFUSED("masked-LM head", train(workbench, headless, {}, {}));
        QVERIFY(listRuns(workbench.database()).back().status == RunStatus::Failed);
        headless.recipe.mlm = false;
        QVERIFY(train(workbench, headless, {}, m_progress).scores.empty());
        VERIFY_CONTAINS(std::exchange(m_warnings, {}), "without scores at checkpoints");

        const test::NoDownloads offline;
        const test::ScopedVariable noData("HEADWAY_DATA_DIR", std::nullopt);
        QCOMPARE(train(workbench, request("offline"), {}, m_progress).steps.size(), 6U);
        VERIFY_CONTAINS(std::exchange(m_warnings, {}), "StereoSet dev could not be downloaded");
    }
};

HEADWAY_SUITE(TrainingJobTest)
#include "training_job_test.moc"
