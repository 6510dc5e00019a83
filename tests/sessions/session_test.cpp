#include "core/base/format.h"
#include "core/model/language_model.h"
#include "sessions/exporting.h"
#include "sessions/generating.h"
#include "sessions/probing.h"
#include "sessions/progress_meter.h"
#include "sessions/snapshot.h"
#include "sessions/store/activations.h"
#include "sessions/store/generations.h"
#include "sessions/store/probes.h"
#include "sessions/store/runs.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <SQLiteCpp/Database.h>

#include <set>

using namespace headway;

namespace {

/// A session file with a copy of a tiny model and planted data beside it.
struct Bench : test::ScratchFolder {
    Bench() {
        std::filesystem::copy(test::tinyModel("llama"), path() / "model");
        workbench.open(file, IfMissing::Create);
    }

    ProbeRunPtr probe() {
        stages.clear();
        return headway::probe(workbench, request, progress);
    }
    GenerateRequest asking(const ProbeRun& run) const {
        return {request.model,      run.id, "Is it 'so'; DROP TABLE runs;--",
                PromptTemplate::Qa, {12},   Steering{.alpha = 20, .topK = 6}};
    }
    bool ranTheModel() const { return stages.contains("Reading activations"); }
    std::vector<RunRecord> runs() const { return listRuns(workbench.database()); }

    Path file = path() / "work.headway";
    ProbeRequest request{{(path() / "model").string()},
                         {write("data.csv", test::plantedCsv()).string()}};
    Workbench workbench;
    std::set<std::string> stages;
    std::vector<std::string> warnings;
    Progress progress{[this](const ProgressStep& step) { stages.insert(step.stage); },
                      [this](const std::string& text) { warnings.push_back(text); }};
};

} // namespace

class SessionTest : public QObject {
    Q_OBJECT
private slots:
    void everythingComesBackWithoutModelOrData() {
        Bench bench;
        const ProbeRunPtr run = bench.probe();
        QVERIFY(run->result.at(run->result.best()).test.accuracy > 0.9);
        const GenerationRun generation = generate(bench.workbench, bench.asking(*run), {});
        QVERIFY(generation.answers.firstDifference());
        ViewState view{.probeRun = run->id,
                       .generationRun = generation.id,
                       .selected = HeadId{1, 2},
                       .axes = ScatterAxes::MassMean,
                       .sortedHeads = true,
                       .prompt = "A draft"};
        view.steering.chooseHeads("L0H1:0.5");
        rememberView(bench.workbench, view);
        const Scatter scatter = loadScatter(bench.workbench.database(), *run, {1, 2}, view.axes);
        const auto size = std::filesystem::file_size(bench.file);
        QVERIFY(dropActivations(bench.workbench.database()) > 0);
        QVERIFY(std::filesystem::file_size(bench.file) < size);

        const test::ScratchFolder elsewhere;
        std::filesystem::copy(bench.file, elsewhere / "moved.headway");
        std::filesystem::remove_all(bench.path());
        Workbench other;
        other.open(elsewhere / "moved.headway", IfMissing::Refuse);
        const Snapshot snapshot = takeSnapshot(other);
        view.newestSeenRun = generation.id;
        QVERIFY(snapshot.view == view);
        QVERIFY(snapshot.generation == generation);
        QVERIFY(snapshot.probes->result == run->result && snapshot.probes->data == run->data);
        QVERIFY(snapshot.probes->split == run->split && snapshot.probes->request == run->request);
        QCOMPARE(loadScatter(other.database(), *snapshot.probes, {1, 2}, view.axes).byLabel[1].x,
                 scatter.byLabel[1].x);
        QCOMPARE(exportVectors(other, *run, run->request.model, {}, 0, elsewhere / "v", {}).size(),
                 1U);
    }

    void runsHoldWhatRepeatsThem() {
        Bench bench;
        bench.request.seed = 7;
        const ProbeRunPtr run = bench.probe();
        const RunRecord record = bench.runs().at(0);
        QVERIFY(record.status == RunStatus::Finished && record.seed == 7);
        QCOMPARE(record.modelFingerprint, test::referenceModel("llama")->fingerprint);
        QCOMPARE(record.dataFingerprint, run->data.fingerprint());
        QVERIFY(!record.productVersion.empty() && run->request.model.compute.threads > 0);
    }

    void activationsAreReusedOnlyForTheSameInputs() {
        Bench bench;
        const ProbeRunPtr first = bench.probe();
        QVERIFY(bench.ranTheModel());
        QVERIFY(bench.probe()->result == first->result && !bench.ranTheModel());
        bench.request.seed = 1;
        QVERIFY(bench.probe()->split != first->split && !bench.ranTheModel());

        std::string csv = test::plantedCsv();
        bench.write("data.csv", csv.replace(csv.find("Claim"), 5, "Rumor"));
        bench.probe();
        QVERIFY(bench.ranTheModel());
        bench.request.model.compute.precision = Precision::BFloat16;
        bench.probe();
        QVERIFY(bench.ranTheModel());

        std::filesystem::remove_all(bench / "model");
        std::filesystem::copy(test::tinyModel("llama-tied"), bench / "model");
        QCOMPARE(bench.probe()->result.grid.heads, 2);
        QVERIFY(bench.ranTheModel());
        VERIFY_REFUSED("are not those that run 1 probed",
                       generate(bench.workbench, bench.asking(*first), {}));
    }

    void editingTestRowsChangesNoDirection_data() {
        QTest::addColumn<bool>("questions");
        QTest::newRow("questions") << true;
        QTest::newRow("plain texts") << false;
    }
    void editingTestRowsChangesNoDirection() {
        QFETCH(bool, questions);
        Bench bench;
        const auto directionsWith = [&](const std::set<int>& edited) {
            std::string lines;
            for (int group = 0; group < 30; ++group) {
                const QString topic = QString::number(group * (edited.contains(group) ? -91 : 13));
                const QString line =
                    questions
                        ? R"({"question": "Is %1 odd?", "true": ["Yes, %1"], "false": ["No"]})"
                        : R"({"text": "%1 is so", "label": 1, "group": "%1"})"
                          "\n"
                          R"({"text": "%1 is not", "label": 0, "group": "%1"})";
                lines += line.arg(topic + "x").toStdString() + "\n";
            }
            bench.request.data = {bench.write("data.jsonl", lines).string()};
            const ProbeRunPtr run = bench.probe();
            return std::pair(run, steeringDirections(bench.workbench, *run, run->request.model,
                                                     DirectionKind::MassMean, 0, {}));
        };
        const auto [run, before] = directionsWith({});
        std::set<int> testGroups;
        for (const std::int64_t row : rowsIn(run->split, {Split::Test})) {
            testGroups.insert(run->data.examples[row].group);
        }
        const auto [editedRun, after] = directionsWith(testGroups);
        QVERIFY(editedRun->data.fingerprint() != run->data.fingerprint());
        QVERIFY(before.source ==
                (questions ? SigmaSource::NextQuestion : SigmaSource::ProbingTexts));
        // Other texts in a pass may change its rounding, and no more.
        VERIFY_CLOSE(1e-4, after.theta.values, before.theta.values);
        VERIFY_CLOSE(1e-4, std::vector<float>(after.sigma.begin(), after.sigma.end()),
                     std::vector<float>(before.sigma.begin(), before.sigma.end()));
    }

    void newSteeringKeepsTheBaseline() {
        Bench bench;
        GenerateRequest request = bench.asking(*bench.probe());
        const GenerationRun first = generate(bench.workbench, request, {});
        request.steering.alpha = -20;
        bool baselineRan = false;
        const AnswerHooks hooks{
            [&](const GenerationRun& run) { baselineRan |= run.answers.baseline.running(); }};
        const GenerationRun second = generate(bench.workbench, request, {}, hooks);
        QVERIFY(!baselineRan && second.answers.baseline == first.answers.baseline);
        QVERIFY(second.answers.steered.ids() != first.answers.steered.ids());

        request.prompt = "Another question?";
        generate(bench.workbench, request, {}, hooks);
        QVERIFY(baselineRan);
    }

    void midAnswerChangesAndStopsAreRecorded() {
        Bench bench;
        const GenerateRequest request = bench.asking(*bench.probe());
        AnswerHooks hooks{.control = std::make_shared<AnswerControl>()};
        hooks.onAnswers = [&](const GenerationRun& run) {
            if (run.answers.steered.tokens.size() == 3) {
                hooks.control->steer({.alpha = -4});
            } else if (run.answers.steered.tokens.size() == 5) {
                hooks.control->stop();
            }
        };
        const GenerationRun run = loadGeneration(bench.workbench.database(),
                                                 generate(bench.workbench, request, {}, hooks).id);
        std::vector<double> alphas;
        alphas.reserve(run.answers.steered.tokens.size());
        for (const AnswerToken& token : run.answers.steered.tokens) {
            alphas.push_back(token.alpha);
        }
        QCOMPARE(alphas, std::vector<double>({20, 20, 20, -4, -4}));
        QCOMPARE(run.changes.at(0).position, 3);
        QVERIFY(run.answers.steered.stop == StopReason::Cancelled);
        QVERIFY(bench.runs().back().status == RunStatus::Cancelled);
    }

    void failuresLeaveTheSessionWhole() {
        Bench bench;
        const ProbeRunPtr good = bench.probe();
        GenerateRequest tooLong = bench.asking(*good);
        tooLong.prompt = std::string(800, '~');
        VERIFY_REFUSED("holds 700", generate(bench.workbench, tooLong, {}));

        bench.write("data.csv", test::plantedCsv() + std::string(800, '~') + ",1,g0\n");
        VERIFY_REFUSED("Text 121 of data.csv has", bench.probe());
        bench.write("data.csv", test::plantedCsv(4));
        VERIFY_REFUSED("too few groups", bench.probe());
        bench.write("data.csv", test::plantedCsv(10));
        bench.progress.onStep = [](const ProgressStep& step) {
            if (step.stage == "Fitting probes") {
                throw Cancelled();
            }
        };
        QCOMPARE(test::messageOf<Cancelled>([&] { bench.probe(); }), "Cancelled.");

        const std::vector<RunRecord> runs = bench.runs();
        QCOMPARE(runs.size(), 4U);
        QVERIFY(runs[2].status == RunStatus::Failed && runs[3].status == RunStatus::Cancelled);
        VERIFY_CONTAINS(runs[2].summary, "too few groups");
        QCOMPARE(bench.workbench.latestProbeRun()->id, good->id);
        QCOMPARE(bench.workbench.database().execAndGet("PRAGMA integrity_check").getString(), "ok");
    }

    void aFullDiskCostsOnlyTheCache() {
        Bench bench;
        bench.write("data.csv", test::plantedCsv(200));
        // Room for the results, about 0.3 MB, and not for the 0.43 MB of activations.
        Database& database = bench.workbench.database();
        const int pages = database.execAndGet("PRAGMA page_count").getInt();
        database.exec(concat("PRAGMA max_page_count = ", pages + 90));
        QVERIFY(bench.probe());
        VERIFY_CONTAINS(bench.warnings.back(), "activations were not kept");
    }

    void saveAsCarriesOnInTheCopyEvenMidRun() {
        Bench bench;
        const Path copy = bench.write("it's a copy.headway", "an older file");
        bench.progress.onStep = [&](const ProgressStep& /*step*/) { bench.workbench.saveAs(copy); };
        const ProbeRunPtr run = bench.probe();
        Workbench other;
        other.open(copy, IfMissing::Refuse);
        QVERIFY(other.latestProbeRun()->result == run->result);
        QCOMPARE(other.database().execAndGet("PRAGMA auto_vacuum").getInt(), 1);
        QCOMPARE(other.database().execAndGet("PRAGMA journal_mode").getString(), "delete");
    }

    void runsFromTheCommandLineComeToTheFront() {
        Bench bench;
        rememberView(bench.workbench, {.probeRun = bench.probe()->id, .selected = HeadId{2, 5}});
        bench.request.model.name = test::tinyModel("llama-tied");
        const ProbeRunPtr newer = bench.probe();
        const Snapshot snapshot = takeSnapshot(bench.workbench);
        QCOMPARE(snapshot.probes->id, newer->id);
        QVERIFY(!snapshot.view.selected);
    }

    void unsteeredAnswersSpareTheViewsSteering() {
        Bench bench;
        const ProbeRunPtr run = bench.probe();
        const GenerationRun steered =
            generate(bench.workbench, {bench.request.model, run->id, "A"}, {});
        QVERIFY(steered.request.steering.topK == 1);
        const ViewState view{
            .probeRun = run->id, .generationRun = steered.id, .steering = {.alpha = 3}};
        rememberView(bench.workbench, view);

        generate(bench.workbench, {.model = {test::tinyModel("gpt2")}, .prompt = "Another model"},
                 {});
        QVERIFY(takeSnapshot(bench.workbench).generation == steered);
        generate(bench.workbench, {.model = bench.request.model, .prompt = "The same model"}, {});
        const Snapshot snapshot = takeSnapshot(bench.workbench);
        QVERIFY(snapshot.view.prompt == "The same model" &&
                snapshot.view.steering == view.steering);
    }

    void sigmaIsMeasuredOnceWhereItCannotBeStored() {
        Bench bench;
        const ProbeRunPtr run = bench.probe();
        dropActivations(bench.workbench.database());
        bench.workbench.database().exec("PRAGMA query_only = ON");
        for (const bool first : {true, false}) {
            bench.stages.clear();
            QCOMPARE(generate(bench.workbench, bench.asking(*run), bench.progress).id, 0);
            QCOMPARE(bench.ranTheModel(), first);
            VERIFY_CONTAINS(bench.warnings.back(), "were not recorded");
        }
    }

    // Sessions store these, and refuse to steer a model whose fingerprint has changed.
    void storedFingerprintsNeverChange() {
        QCOMPARE(test::referenceModel("gpt2")->fingerprint, "7e2fdf4ed68c6066d85194705bd392e0");
        QCOMPARE(test::referenceModel("llama")->fingerprint, "c176c0dd0c3aabeb5e435f56dc5640d3");
    }

    void otherFilesAreRefusedUntouched() {
        Bench bench;
        const auto refusal = [&](const Path& file) {
            const std::string before = readFile(file);
            const std::string message =
                test::messageOf<InputError>([&] { bench.workbench.open(file, IfMissing::Create); });
            return readFile(file) == before ? message : "changed";
        };
        VERIFY_CONTAINS(refusal(bench / "data.csv"), "not a Headway session");
        SQLite::Database(bench / "other.db", SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE)
            .exec("CREATE TABLE notes (text)");
        VERIFY_CONTAINS(refusal(bench / "other.db"), "not a Headway session");
        std::filesystem::copy(bench.file, bench / "newer.headway");
        SQLite::Database(bench / "newer.headway", SQLite::OPEN_READWRITE)
            .exec("PRAGMA user_version = 99");
        VERIFY_CONTAINS(refusal(bench / "newer.headway"), "format 99");
        VERIFY_REFUSED("no session at", bench.workbench.open(bench / "none", IfMissing::Refuse));
        QCOMPARE(bench.workbench.session().path(), bench.file);
    }

    void missingRowsAreReportedNotMisread() {
        for (const char* damage :
             {"DELETE FROM probes WHERE head = 1", "DELETE FROM splits WHERE row = 3",
              "UPDATE probes SET weight = x'00'", "UPDATE examples SET group_index = 999"}) {
            Bench bench;
            const RunId id = bench.probe()->id;
            bench.workbench.database().exec(damage);
            VERIFY_REFUSED("are incomplete", loadProbeRun(bench.workbench.database(), id));
        }
    }

    void exportsSpareTheSession() {
        Bench bench;
        const ProbeRunPtr run = bench.probe();
        VERIFY_REFUSED("the session itself",
                       exportProbes(bench.workbench, *run, run->request.model, bench.file, {}));
    }

    void timeLeftCountsFromTheStagesStart() {
        using namespace std::chrono_literals;
        ProgressMeter meter;
        const auto start = ProgressMeter::Clock::now();
        QCOMPARE(meter.describe({"Reading", 0, 100}, start), "Reading · 0%");
        QCOMPARE(meter.describe({"Reading", 25, 100}, start + 30s),
                 "Reading · 25% · 1 min 30 s left");
        meter.describe({"Resuming", 50'000'000, 100'000'000, true}, start + 40s);
        QCOMPARE(meter.describe({"Resuming", 75'000'000, 100'000'000, true}, start + 45s),
                 "Resuming · 75 MB of 100 MB · 5 s left");
    }
};

HEADWAY_SUITE(SessionTest)
#include "session_test.moc"
