#include "core/base/format.h"
#include "sessions/bias_snapshot.h"
#include "sessions/evaluating.h"
#include "sessions/snapshot.h"
#include "sessions/split_job.h"
#include "sessions/store/audits.h"
#include "sessions/store/baselines.h"
#include "sessions/store/downstream.h"
#include "sessions/store/embeddings.h"
#include "sessions/store/generations.h"
#include "sessions/store/runs.h"
#include "sessions/store/trainings.h"
#include "sessions/store/vectors.h"
#include "sessions/store/views.h"
#include "sessions/training_stops.h"
#include "tests/support/checks.h"
#include "tests/support/hardships.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <SQLiteCpp/Column.h>
#include <SQLiteCpp/Database.h>

using namespace headway;
namespace fs = std::filesystem;

namespace {

int formatOf(const Path& file) {
    return SQLite::Database(file.string()).execAndGet("PRAGMA user_version");
}

/// How many tables the old file has, or 0 if the new one lacks any of their rows.
int tablesKept(const Path& old, const Path& upgraded) {
    SQLite::Database both(upgraded.string());
    SQLite::Statement attach(both, "ATTACH ? AS old");
    attach.bind(1, old.string());
    attach.exec();
    int tables = 0;
    for (SQLite::Statement table(both, "SELECT t.name, group_concat('\"' || c.name || '\"') FROM "
                                       "old.sqlite_schema t, pragma_table_info(t.name, 'old') c "
                                       "WHERE t.type = 'table' GROUP BY t.name");
         table.executeStep(); ++tables) {
        const std::string select = "SELECT " + table.getColumn(1).getString() + " FROM ";
        const std::string name = table.getColumn(0);
        const int lost = both.execAndGet(concat("SELECT count(*) FROM (", select, "old.", name,
                                                " EXCEPT ", select, "main.", name, ")"));
        if (lost != 0) {
            return 0;
        }
    }
    return tables;
}

} // namespace

/// format1.headway is the example session that the release with format 1 shipped.
/// The others are from make_session_fixture.sh, each with the release that had its format.
class MigrationTest : public QObject {
    Q_OBJECT

    const Path m_old = test::fixture("sessions/format1.headway");

private slots:
    void format1KeepsEveryRow() {
        const test::ScratchFolder folder;
        const Path file = folder.write("s.headway", readFile(m_old));
        QCOMPARE(formatOf(file), 1);
        Workbench workbench;
        workbench.open(file, IfMissing::Refuse);
        QCOMPARE(formatOf(file), 6);

        QVERIFY(tablesKept(m_old, file) >= 13);

        const Snapshot snapshot = takeSnapshot(workbench);
        QVERIFY(snapshot.probes && snapshot.generation);
        const EvaluationRequest request{.setup = {.model = {test::tinyModel("llama")}, .limit = 2},
                                        .data = {"starter"}};
        QCOMPARE(evaluate(workbench, request, {})->evaluation.questions.size(), 2U);
    }

    void format2KeepsEveryRow() {
        const Path old = test::fixture("sessions/format2.headway");
        const test::ScratchFolder folder;
        const Path file = folder.write("s.headway", readFile(old));
        QCOMPARE(formatOf(file), 2);
        Workbench workbench;
        workbench.open(file, IfMissing::Refuse);
        QCOMPARE(formatOf(file), 6);
        QVERIFY(tablesKept(old, file) >= 24);

        const Snapshot latest = takeSnapshot(workbench);
        QVERIFY(latest.probes && latest.generation && latest.sweep && latest.evaluation);
        const Snapshot tuned = snapshotOfRun(workbench, latest.view, 4);
        QCOMPARE(tuned.evaluation->evaluation.questions.size(), 8U);
    }

    void format3KeepsEveryRow() {
        const Path old = test::fixture("sessions/format3.headway");
        const test::ScratchFolder folder;
        const Path file = folder.write("s.headway", readFile(old));
        QCOMPARE(formatOf(file), 3);
        Workbench workbench;
        workbench.open(file, IfMissing::Refuse);
        QCOMPARE(formatOf(file), 6);
        QVERIFY(tablesKept(old, file) >= 37);

        QCOMPARE(loadTraining(workbench.database(), 1).steps.size(), 6U);
        QCOMPARE(takeBiasSnapshot(workbench).run->id, 2);
        QVERIFY(loadEmbedRun(workbench.database(), 3) != nullptr);
    }

    void format5KeepsEveryRow() {
        const Path old = test::fixture("sessions/format5.headway");
        const test::ScratchFolder folder;
        const Path file = folder.write("s.headway", readFile(old));
        QCOMPARE(formatOf(file), 5);
        Workbench workbench;
        workbench.open(file, IfMissing::Refuse);
        QCOMPARE(formatOf(file), 6);
        QCOMPARE(tablesKept(old, file), 52);

        Database& database = workbench.database();
        const Snapshot latest = takeSnapshot(workbench);
        QCOMPARE(latest.probes->conceptName(), "even");
        QCOMPARE(latest.evaluation->evaluation.questions.size(), 4U);
        const GenerationRun answer = loadGeneration(database, 3);
        QCOMPARE(answer.steeredPrompt.size(), 13U);
        QVERIFY(answer.request.steering.added.size() == 1 &&
                !answer.answers.steered.tokens.at(0).probeScore);
        QCOMPARE(loadConcept(database, 2).name, "push");
        QCOMPARE(loadDownstream(database, 6).id, 6);
        QVERIFY(loadBaseline(database, 7).request.out.ends_with("/inlp"));
        QVERIFY(requireAudit(database, 9).status == RunStatus::Finished);
        QCOMPARE(listShards(database).size(), 1U);
    }

    void format3TrainingsKeepHowTheyStopped() {
        const test::ScratchFolder folder;
        const Path file =
            folder.write("s.headway", readFile(test::fixture("sessions/format3.headway")));
        // Only the window gives a training up.
        SQLite::Database(file.string(), SQLite::OPEN_READWRITE)
            .exec("UPDATE runs SET summary = 'Cancelled after step 3 of 6; its folder is x' "
                  "WHERE id = 7");
        Workbench workbench;
        workbench.open(file, IfMissing::Refuse);
        const auto run = [&](RunId id) { return loadTraining(workbench.database(), id); };
        QVERIFY(!run(1).closure && !canResume(run(1)));
        QVERIFY(run(4).closure == TrainingClosure::Diverged);
        QVERIFY(run(5).closure == TrainingClosure::Continued);
        QVERIFY(canResume(run(6)));
        QVERIFY(run(7).closure == TrainingClosure::GivenUp && !canResume(run(7)));
    }

    void viewsKeepTheirStatesApart() {
        const test::ScratchFolder folder;
        Workbench workbench;
        workbench.open(folder.write("s.headway", readFile(m_old)), IfMissing::Refuse);
        QVERIFY(!loadViewState<Steering>(workbench.database(), "one"));
        storeViewState(workbench.session(), "one", Steering{.alpha = 1});
        storeViewState(workbench.session(), "two", Steering{.alpha = 2});
        storeViewState(workbench.session(), "two", Steering{.alpha = 3});
        const auto alphaOf = [&](const char* view) {
            return loadViewState<Steering>(workbench.database(), view).value_or(Steering()).alpha;
        };
        QCOMPARE(alphaOf("one"), 1.0);
        QCOMPARE(alphaOf("two"), 3.0);
    }

    void aReadOnlyFormat1OpensUntouched() {
        const test::ScratchFolder folder;
        const Path file = folder.write("s.headway", readFile(m_old));
        fs::permissions(folder.path(), fs::perms::all);
        fs::permissions(file,
                        fs::perms::owner_read | fs::perms::group_read | fs::perms::others_read);
        Workbench workbench;
        {
            const test::OrdinaryUser user;
            workbench.open(file, IfMissing::Refuse);
        }
        const Snapshot snapshot = takeSnapshot(workbench);
        QVERIFY(snapshot.readOnly && snapshot.probes && snapshot.generation);
        // A write to the private copy would be lost without a word.
        QVERIFY_THROWS_EXCEPTION(SQLite::Exception,
                                 workbench.database().exec("DELETE FROM tokens"));

        workbench.saveAs(folder / "copy.headway");
        QVERIFY(!workbench.session().readOnly());
        QVERIFY(takeSnapshot(workbench).generation == snapshot.generation);
        QVERIFY(readFile(file) == readFile(m_old));
    }
};

HEADWAY_SUITE(MigrationTest)
#include "migration_test.moc"
