#include "core/base/random.h"
#include "sessions/concept_controls.h"
#include "sessions/embedding.h"
#include "sessions/embedding_snapshot.h"
#include "sessions/evaluating.h"
#include "sessions/generating.h"
#include "sessions/head_mapping.h"
#include "sessions/probing.h"
#include "sessions/runs/run_kinds.h"
#include "sessions/runs/steering_commands.h"
#include "sessions/store/deletion.h"
#include "sessions/store/generations.h"
#include "sessions/store/runs.h"
#include "sessions/store/sql.h"
#include "sessions/store/twins.h"
#include "sessions/store/views.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

using namespace headway;

namespace {

/// Two concepts of one model, in a session file.
struct TwoConcepts {
    TwoConcepts() {
        workbench.open(file, IfMissing::Create);
        emptySize = std::filesystem::file_size(file);
        first = probe(workbench, {model, {folder.write("q.jsonl", test::plantedQuestions())}}, {});
        second = probe(workbench, {model, {folder.write("p.csv", test::plantedCsv(30))}}, {});
    }

    GenerationRun answer(const ProbeRun& run, const Steering& steering,
                         const AnswerHooks& hooks = {}) {
        return generate(workbench, {model, run.id, "Why?", PromptTemplate::Qa, {6}, steering}, {},
                        hooks);
    }
    /// `later` acts from the third token.
    GenerationRun answerWithChange(const ProbeRun& run, const Steering& later) {
        AnswerHooks hooks{.control = std::make_shared<AnswerControl>()};
        hooks.onAnswers = [&](const GenerationRun& partial) {
            if (partial.answers.steered.tokens.size() == 2) {
                hooks.control->steer(later);
            }
        };
        return answer(run, {.alpha = 0}, hooks);
    }
    int count(const std::string& rows) const {
        return workbench.database().execAndGet("SELECT count(*) FROM " + rows).getInt();
    }

    test::ScratchFolder folder;
    Path file = folder / "s.headway";
    ModelChoice model{test::tinyModel("llama")};
    Workbench workbench;
    std::uintmax_t emptySize = 0;
    ProbeRunPtr first;
    ProbeRunPtr second;
};

} // namespace

class StoredRunsTest : public QObject {
    Q_OBJECT
private slots:
    void aRepeatMakesTheSameChangesMidAnswer() {
        TwoConcepts session;
        const GenerationRun original = session.answerWithChange(*session.first, {.alpha = 40});
        QCOMPARE(original.changes.size(), 1U);
        GenerationRun again = loadGeneration(session.workbench.database(),
                                             repeatRun(session.workbench, original.id, {}, {}));
        QVERIFY(again.id > original.id && again.changes == original.changes);
        QVERIFY(again.answers.steered.ids() == original.answers.steered.ids());
    }

    void aRepeatFindsAModelThatHasMoved() {
        TwoConcepts session;
        std::filesystem::copy(test::tinyModel("llama"), session.folder / "moved");
        const RunId id = repeatRun(session.workbench, session.first->id,
                                   {.model = session.folder / "moved", .threads = 1}, {});
        const ProbeRunPtr again = session.workbench.probeRun(id);
        QCOMPARE(again->request.model.name, (session.folder / "moved").string());
        QVERIFY(again->result.best() == session.first->result.best());
    }

    void anyChoiceOfHeadsIsReadBackFromItsText() {
        Random random(0, "heads");
        for (int round = 0; round < 200; ++round) {
            Steering steering{.topK = static_cast<int>(3 * random.uniform())};
            for (int head = 0; head < 4; ++head) {
                if (random.uniform() < 0.3) {
                    steering.picked.push_back({1, head});
                }
                const double scale = random.uniform() < 0.5 ? 1 : random.normal();
                steering.adjust({{1, head}, random.uniform() < 0.7, scale});
            }
            Steering read;
            read.chooseHeads(headsText(steering));
            QVERIFY(read.topK == steering.topK && read.picked == steering.picked);
            QVERIFY(std::ranges::is_permutation(read.adjusted, steering.adjusted));
        }
    }

    void onlyAConceptThatWasOnMakesADependent() {
        TwoConcepts session;
        Database& database = session.workbench.database();
        const RunId id = session.first->id;
        const RunId off = session.answer(*session.second, {.added = {{id, false, 3}}}).id;
        const RunId on = session.answer(*session.second, {.added = {{id, true, 3}}}).id;
        const RunId later =
            session.answerWithChange(*session.second, {.added = {{id, true, 3}}}).id;
        storePreset(database, *session.second, "off", {.added = {{id, false, 3}}});
        storePreset(database, *session.second, "on", {.added = {{id, true, 3}}});

        const RunDeletion plan = planDeletion(database, {id});
        QVERIFY(plan.ids() == std::vector({id, on, later}));
        VERIFY_REFUSED("2 runs rest on it", deleteRuns(database, {id}));
        QCOMPARE(session.count("runs"), 5);

        deleteRuns(database, plan.ids());
        QVERIFY(loadGeneration(database, off).request.steering.added.empty());
        const std::vector<SteeringPreset> presets = listPresets(database);
        QVERIFY(presets.size() == 1 && presets[0].steering.added.empty());
        QCOMPARE(session.count("pragma_foreign_key_check"), 0);
    }

    void noViewKeepsADeletedRun() {
        TwoConcepts session;
        Workbench& workbench = session.workbench;
        const RunId id = session.second->id;
        const ViewState view{.probeRun = id,
                             .generationRun = session.answer(*session.second, {}).id,
                             .steering = {.picked = {{1, 1}}, .added = {{id, false, 2}}}};
        snapshotOfConcept(workbench, view, session.first->id);
        rememberView(workbench, view);
        deleteRuns(workbench.database(), planDeletion(workbench.database(), {id}).ids());
        QCOMPARE(session.count("view_state"), 1);
        // The second time, a window that has not heard of it stores its view again.
        for (int round = 0; round < 2; ++round) {
            const ViewState stored = loadViewState(workbench.database()).value();
            QVERIFY(!stored.probeRun && !stored.generationRun && stored.steering.added.empty());
            const Snapshot shown = takeSnapshot(workbench);
            QVERIFY(shown.probes->id == session.first->id && shown.view.steering.picked.empty());
            rememberView(workbench, view);
        }
    }

    void aRunningRunIsNotDeleted() {
        TwoConcepts session;
        RunRecorder running(session.workbench.session(), RunKind::Sweep);
        running.record().request = R"({"probe_run": 1})";
        running.announce();
        Database& database = session.workbench.database();
        VERIFY_REFUSED("Run 3 is still running", deleteRuns(database, {3}));
        VERIFY_REFUSED("which would have to go too, is still running", planDeletion(database, {1}));
        VERIFY_REFUSED("still running", repeatRun(session.workbench, 3, {}, {}));
    }

    void aRunThatDiedOnAnotherMachineIsRepeatedAndDeleted() {
        TwoConcepts session;
        Database& database = session.workbench.database();
        database.exec(
            "INSERT INTO runs (kind, status, started, seconds, request, seed, model, "
            "model_fingerprint, data_fingerprint, product_version, summary, host, process) "
            "SELECT kind, 'running', started, 0, request, seed, model, model_fingerprint, "
            "data_fingerprint, product_version, '', 'node 7', 1 FROM runs WHERE id = 1");
        QCOMPARE(repeatRun(session.workbench, 3, {}, {}), 4);
        VERIFY_CONTAINS(planDeletion(database, {3}).consequences(), "on another machine");
        deleteRuns(database, {3});
        QCOMPARE(session.count("runs"), 3);
    }

    void eachSiteFreesItsOwnActivations() {
        TwoConcepts session;
        const std::string keys = "(SELECT DISTINCT key FROM activations)";
        ProbeRequest request = session.second->request;
        request.site = Site::Residual;
        const RunId id = probe(session.workbench, request, {})->id;
        QCOMPARE(session.count(keys), 3);
        deleteRuns(session.workbench.database(), {id});
        QCOMPARE(session.count(keys), 2);
    }

    void theMapThatIsAskedForIsShown() {
        TwoConcepts session;
        std::vector<HeadMapRunPtr> maps;
        for (const std::uint64_t seed : {1, 2}) {
            maps.push_back(
                mapHeads(session.workbench,
                         {session.model, session.first->id, HeadMapKind::Random, {}, 3, seed}, {}));
        }
        for (const HeadMapRunPtr& map : maps) {
            const ViewState view = snapshotOfRun(session.workbench, {}, map->id).view;
            QVERIFY(mapToShow(maps, view.map, view.steering, view.mapRun) == map);
        }
    }

    void aTwinStaysWhileItIsOpen() {
        TwoConcepts session;
        const Path twin = session.folder / "twin.headway";
        std::filesystem::copy(session.file, twin);
        {
            const SessionFile elsewhere(twin, IfMissing::Refuse);
            removeTwins(session.workbench.session());
            QVERIFY(std::filesystem::exists(twin));
        }
        removeTwins(session.workbench.session());
        QVERIFY(!std::filesystem::exists(twin));
    }

    void theSpaceComesBackAndOtherRunsKeepTheirCaches() {
        TwoConcepts session;
        Workbench& workbench = session.workbench;
        Database& database = workbench.database();
        evaluate(workbench, {.setup = {session.model, session.first->id, "none", "", 3}}, {});
        session.answer(*session.first, {});
        const EmbedRunPtr words = embed(workbench, {{{{test::tinyModel("bert")}}}}, {});
        rememberEmbeddingView(workbench, {.run = words->id});
        const std::string keys = "(SELECT DISTINCT key FROM activations)";
        const int cached = session.count(keys);

        deleteRuns(database, {session.second->id});
        QCOMPARE(session.count(keys), cached - 1);
        QVERIFY(session.count("measurements") > 0 && session.count("word_vectors") > 0);

        deleteRuns(database, planDeletion(database, {session.first->id, words->id}).ids());
        QVERIFY(!loadViewState<EmbeddingView>(database, "embeddings")->run);
        QCOMPARE(std::filesystem::file_size(session.file), session.emptySize);
    }
};

HEADWAY_SUITE(StoredRunsTest)
#include "stored_runs_test.moc"
