#include "core/base/format.h"
#include "sessions/evaluating.h"
#include "sessions/snapshot.h"
#include "sessions/store/runs.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <SQLiteCpp/Column.h>
#include <SQLiteCpp/Database.h>

#include <unistd.h>

using namespace headway;
namespace fs = std::filesystem;

namespace {

/// Root may write anywhere, so it takes another user's rights for a while.
class OrdinaryUser {
public:
    OrdinaryUser() : m_wasRoot(::geteuid() == 0 && ::seteuid(65534) == 0) {}
    ~OrdinaryUser() {
        if (m_wasRoot && ::seteuid(0) != 0) {
            std::abort();
        }
    }
    OrdinaryUser(const OrdinaryUser&) = delete;
    OrdinaryUser& operator=(const OrdinaryUser&) = delete;

private:
    bool m_wasRoot;
};

int formatOf(const Path& file) {
    return SQLite::Database(file.string()).execAndGet("PRAGMA user_version");
}

} // namespace

/// format1.headway is the example session that the release with format 1 shipped.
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
        QCOMPARE(formatOf(file), 2);

        SQLite::Database both(file.string());
        SQLite::Statement attach(both, "ATTACH ? AS old");
        attach.bind(1, m_old.string());
        attach.exec();
        int tables = 0;
        for (SQLite::Statement table(both,
                                     "SELECT t.name, group_concat('\"' || c.name || '\"') FROM "
                                     "old.sqlite_schema t, pragma_table_info(t.name, 'old') c "
                                     "WHERE t.type = 'table' GROUP BY t.name");
             table.executeStep(); ++tables) {
            const std::string select = "SELECT " + table.getColumn(1).getString() + " FROM ";
            const std::string name = table.getColumn(0);
            QCOMPARE(both.execAndGet(concat("SELECT count(*) FROM (", select, "old.", name,
                                            " EXCEPT ", select, "main.", name, ")"))
                         .getInt(),
                     0);
        }
        QVERIFY(tables >= 13);

        const Snapshot snapshot = takeSnapshot(workbench);
        QVERIFY(snapshot.probes && snapshot.generation);
        const EvaluationRequest request{.setup = {.model = {test::tinyModel("llama")}, .limit = 2},
                                        .data = {"starter"}};
        QCOMPARE(evaluate(workbench, request, {})->evaluation.questions.size(), 2U);
    }

    void aReadOnlyFormat1OpensUntouched() {
        const test::ScratchFolder folder;
        const Path file = folder.write("s.headway", readFile(m_old));
        fs::permissions(folder.path(), fs::perms::all);
        fs::permissions(file,
                        fs::perms::owner_read | fs::perms::group_read | fs::perms::others_read);
        Workbench workbench;
        {
            const OrdinaryUser user;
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
