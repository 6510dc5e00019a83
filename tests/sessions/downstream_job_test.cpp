#include "sessions/downstream.h"
#include "sessions/snapshot.h"
#include "sessions/store/downstream.h"
#include "sessions/store/runs.h"
#include "sessions/store/sql.h"
#include "tests/core/data/no_downloads.h"
#include "tests/sessions/small_tasks.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

using namespace headway;
namespace fs = std::filesystem;

class DownstreamJobTest : public QObject {
    Q_OBJECT

    static DownstreamRequest request(Task task, Assessment assessment = Assessment::Task) {
        return {.model = {test::tinyModel("bert"), "", {.threads = 1}},
                .assessment = assessment,
                .task = {task},
                .recipe = {.learningRate = 0.01, .epochs = 2, .batch = 16}};
    }
    /// The stages that were reported since the last call, one after the other.
    std::string stages() { return std::exchange(m_stages, {}); }
    static std::vector<std::string> benchmarksOf(const DownstreamRun& run) {
        std::vector<std::string> names;
        for (const Finding& found : run.findings.figures) {
            if (names.empty() || names.back() != found.measure.benchmark) {
                names.push_back(found.measure.benchmark);
            }
        }
        return names;
    }

    test::NoDownloads m_offline;
    test::SmallTasks m_tasks;
    test::ScratchFolder m_folder;
    std::string m_stages;
    Progress m_progress{[this](const ProgressStep& step) { m_stages += step.stage + "\n"; }};

private slots:
    void everyAssessmentIsStoredWhole() {
        DownstreamRequest bios = request(Task::Bios);
        bios.task.data = m_tasks / "bios.csv";
        const std::vector<std::pair<DownstreamRequest, std::string>> cases{
            {request(Task::Stsb), "stsb"},
            {bios, "bios"},
            {request(Task::Own, Assessment::BiasNli), "snli bias-nli"},
            {request(Task::Own, Assessment::WinoBias), "gap winobias"},
            {request(Task::Own, Assessment::WinoCloze), "winobias-cloze"}};
        Workbench workbench;
        for (const auto& [asked, benchmarks] : cases) {
            const DownstreamRun run = assess(workbench, asked, {}, {});
            QCOMPARE(join(benchmarksOf(run), " "), benchmarks);
            const DownstreamRun loaded = loadDownstream(workbench.database(), run.id);
            // A resample that is undefined is NaN, which equals nothing.
            QVERIFY(loaded == run || run != DownstreamRun(run));
            QVERIFY(loaded.findings.occupations == run.findings.occupations);
            QVERIFY(loaded.seeds[0].findings->items == run.seeds[0].findings->items);
        }
        QVERIFY(fs::is_empty(m_tasks / "cache/headway/tunings"));
        QVERIFY(!takeSnapshot(workbench).evaluation);
        const SQLite::Column mean = workbench.database().execAndGet(
            "SELECT avg(gold = predicted) - (SELECT value FROM downstream_figures WHERE run = 2 "
            "AND seed IS NULL AND key = 'accuracy') FROM downstream_items WHERE run = 2");
        QVERIFY(!mean.isNull() && std::abs(mean.getDouble()) < 1e-12);
    }

    void aScoredSeedIsNotRunAgain() {
        Workbench workbench;
        DownstreamRequest asked = request(Task::Sst2);
        QCOMPARE(estimateDownstream(workbench, asked, {}).tuning.steps, 6);
        QVERIFY(listRuns(workbench.database()).empty());
        const DownstreamRun first = assess(workbench, asked, {}, m_progress);
        QVERIFY(first.estimatedSeconds > 0);
        VERIFY_CONTAINS(stages(), "Scoring");
        QCOMPARE(estimateDownstream(workbench, asked, {}).seconds, 0.0);
        QVERIFY(assess(workbench, asked, {}, m_progress).seeds == first.seeds);
        QVERIFY(stages().find("Scoring") == std::string::npos);

        asked.keep = m_folder / "kept";
        const DownstreamRun kept = assess(workbench, asked, {}, {});
        const Path weights = Path(kept.seeds[0].folder) / "model.safetensors";
        QVERIFY(weights.parent_path().parent_path() == asked.keep);
        QVERIFY(kept.findings == first.findings);

        const auto written = fs::last_write_time(weights);
        asked.limit = 5;
        QCOMPARE(assess(workbench, asked, {}, {}).findings.figures[0].figure.count, 5);
        QVERIFY(fs::last_write_time(weights) == written);
        asked.model.compute.precision = Precision::BFloat16;
        QVERIFY(estimateDownstream(workbench, asked, {}).seconds > 0);
    }

    void aKeptClassifierScoresAlikeAsAReadyOne() {
        Workbench workbench;
        DownstreamRequest asked = request(Task::Snli, Assessment::BiasNli);
        asked.out = m_folder / "nli";
        asked.pairs = 160;
        const DownstreamRun trained = assess(workbench, asked, {}, {});
        asked.model.name = asked.out;
        asked.recipe.epochs = 0;
        asked.task.train = m_folder.write("unread.tsv", "not\ta split");
        asked.task.test = m_tasks / "nli/snli_test.tsv";
        const DownstreamRun ready = assess(workbench, asked, {}, {});
        QVERIFY(ready.findings.figures == trained.findings.figures);
        QVERIFY(ready.seeds[0].steps.empty());
    }

    void aStopKeepsFinishedSeedsAndResumes() {
        DownstreamRequest asked = request(Task::Sst2);
        asked.seed = 4;
        asked.seeds = 2;
        asked.recipe.maxTokens = 6;
        Workbench unbroken;
        const DownstreamRun whole = assess(unbroken, asked, {}, {});
        QVERIFY(whole.seeds[0].fingerprint != whole.seeds[1].fingerprint);
        QVERIFY(whole.findings.figures ==
                meanOverSeeds({*whole.seeds[0].findings, *whole.seeds[1].findings}).figures);
        VERIFY_CONTAINS(join(whole.findings.notes, "\n"), "lost tokens to the limit of 6");

        Workbench workbench;
        const auto stopInTheSecond = [](const DownstreamRun& run) {
            if (run.seeds.size() == 2 && run.seeds[1].steps.size() == 4) {
                throw Cancelled();
            }
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, assess(workbench, asked, stopInTheSecond, {}));
        const DownstreamRun stopped = loadDownstream(workbench.database(), 1);
        QVERIFY(stopped.status == RunStatus::Cancelled && !stopped.seeds[1].findings);
        QVERIFY(stopped.seeds[0].findings == whole.seeds[0].findings);
        QVERIFY(stopped.seeds[1].steps[2].selectScore.has_value());
        QCOMPARE(stopped.summary, "SST-2 dev: stopped after step 4 of 6 with seed 5");

        std::size_t fewest = 6;
        const auto watch = [&](const DownstreamRun& run) {
            fewest = run.seeds.empty() ? fewest : std::min(fewest, run.seeds.back().steps.size());
        };
        const DownstreamRun resumed = assess(workbench, stopped.request, watch, {});
        QCOMPARE(fewest, 4U);
        QVERIFY(resumed.findings == whole.findings);
        QCOMPARE(resumed.seeds[1].fingerprint, whole.seeds[1].fingerprint);
    }

    void badInputCostsNoTraining() {
        Workbench workbench;
        bool started = false;
        const auto attempt = [&](const DownstreamRequest& asked) {
            assess(workbench, asked, [&](const DownstreamRun& /*run*/) { started = true; }, {});
        };
        VERIFY_REFUSED("does not go with SST-2", attempt(request(Task::Sst2, Assessment::BiasNli)));
        VERIFY_REFUSED("does not go with SNLI", attempt(request(Task::Snli, Assessment::WinoBias)));
        DownstreamRequest asked = request(Task::Gap, Assessment::WinoBias);
        asked.benchmarkData = m_tasks / "gap";
        VERIFY_REFUSED("pro_stereotyped_type1", attempt(asked));
        asked = request(Task::Bios);
        asked.task.train = m_tasks / "bios.csv";
        asked.task.test = m_folder.write("a.csv", "text,label,gender\na,nurse,M\nb,vet,F\n");
        VERIFY_REFUSED("line 3", attempt(asked));
        asked.task.test = m_folder.write("b.csv", "text,label,gender\na,nurse,M\nb,pilot,M\n");
        VERIFY_REFUSED("one gender", attempt(asked));
        asked = request(Task::Sst2);
        asked.labels = {"no", "yes"};
        VERIFY_REFUSED("ready classifier", attempt(asked));
        QVERIFY(!started);
        QVERIFY(loadDownstream(workbench.database(), 1).status == RunStatus::Failed);
    }
};

HEADWAY_SUITE(DownstreamJobTest)
#include "downstream_job_test.moc"
