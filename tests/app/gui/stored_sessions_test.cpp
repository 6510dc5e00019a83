#include "core/base/format.h"
#include "sessions/report/report.h"
#include "sessions/store/runs.h"
#include "tests/app/gui/user.h"
#include "tests/core/data/no_downloads.h"
#include "tests/support/checks.h"
#include "tests/support/suite.h"
#include "widgets/panels/runs_view.h"

#include <QSignalSpy>
#include <SQLiteCpp/Database.h>

#include <set>

using namespace headway;
using test::User;
namespace fs = std::filesystem;

namespace {

/// The fixture's models, data and folders are gone already. This leaves a run to another host.
Path broughtFromElsewhere(const test::ScratchFolder& folder, int format) {
    const std::string name = concat("format", format, ".headway");
    Path file = folder.write(name, readFile(test::fixture("sessions/" + name)));
    SQLite::Database(file.string(), SQLite::OPEN_READWRITE)
        .exec("INSERT INTO runs SELECT NULL, kind, 'running', started, 0, request, seed, model, "
              "model_fingerprint, data_fingerprint, product_version, '', 'another machine', 1 "
              "FROM runs WHERE id IN (SELECT max(id) FROM runs GROUP BY kind)");
    return file;
}

} // namespace

class StoredSessionsTest : public QObject {
    Q_OBJECT
private slots:
    void aMovedSessionShowsEveryResultWithoutItsModels() {
        const test::ScopedVariable offline("HF_HUB_OFFLINE", "1");
        const test::ScratchFolder folder;
        User user;
        std::string failures;
        const QObject listener;
        connect(&user.window.link(), &WorkerLink::failed, &listener,
                [&](Channel channel, const Failure& failure) {
                    failures +=
                        concat("Channel ", static_cast<int>(channel), ": ", failure.cause, "\n");
                });
        std::set<RunKind> shown;
        for (const int format : {2, 3, 5}) {
            const Path file = broughtFromElsewhere(folder, format);
            user.window.open(file);
            user.wait();
            QCOMPARE(user.shown().file(), file);
            Workbench reader;
            reader.open(file, IfMissing::Refuse);
            for (const RunRecord& run : listRuns(reader.database())) {
                // Showing a vector switches it on, which asks for a new answer.
                if (run.hasResults() && run.kind != RunKind::Vector) {
                    const QSignalSpy loads(&user.window.link(), &WorkerLink::started);
                    emit user.window.findChild<RunsView*>()->chosen(run.kind, run.id);
                    user.wait();
                    QVERIFY(!loads.empty());
                    shown.insert(run.kind);
                }
            }
            QVERIFY2(failures.empty(), failures.c_str());
            writeReport(gatherReport(reader, {}), {}, folder / "report.html");
            QCOMPARE(readFile(folder / "report.html").find("cannot be read"), std::string::npos);
        }
        // All that the released formats have, but shards and vectors.
        QCOMPARE(shown.size(), 12U);
    }

    void examplesThatWereOnlyLookedAtDoNotPileUp() {
        const test::NoDownloads offline;
        User user;
        const auto openExample = [&] {
            user.press(QKeySequence::New);
            user.wait();
            user.click("Example");
            user.wait();
            return user.shown().file();
        };
        const Path annotated = openExample();
        SQLite::Database(annotated.string(), SQLite::OPEN_READWRITE, 30'000)
            .exec("UPDATE runs SET note = 'mine' WHERE id = 1");
        const Path lookedAt = openExample();
        user.clickHead({1, 1});
        const Path newest = openExample();
        QVERIFY(fs::exists(annotated) && !fs::exists(lookedAt) && fs::exists(newest));
    }
};

HEADWAY_SUITE(StoredSessionsTest)
#include "stored_sessions_test.moc"
