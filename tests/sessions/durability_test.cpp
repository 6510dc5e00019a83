#include "core/base/format.h"
#include "core/base/processes.h"
#include "core/base/temporary_files.h"
#include "sessions/failure.h"
#include "sessions/probing.h"
#include "sessions/snapshot.h"
#include "sessions/store/activations.h"
#include "sessions/store/recovery.h"
#include "sessions/store/runs.h"
#include "sessions/store/sql.h"
#include "sessions/store/trainings.h"
#include "sessions/training.h"
#include "sessions/training_stops.h"
#include "tests/support/checks.h"
#include "tests/support/hardships.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <sqlite3.h>

#include <set>

#include <sys/wait.h>

using namespace headway;
namespace fs = std::filesystem;

namespace {

/// A child that has died, and that is not reaped while this lives.
struct Zombie {
    Zombie() : process(::fork()) {
        if (process == 0) {
            ::_exit(0);
        }
        siginfo_t death{};
        ::waitid(P_PID, process, &death, WEXITED | WNOWAIT);
    }
    ~Zombie() { ::waitpid(process, nullptr, 0); }

    int process;
};

/// While this lives, SQLite finds the disk full once a journal has grown to 6 MB.
class LittleRoom {
public:
    LittleRoom() { replaceWrite(reinterpret_cast<sqlite3_syscall_ptr>(write)); }
    ~LittleRoom() { replaceWrite(nullptr); }

private:
    static void replaceWrite(sqlite3_syscall_ptr function) {
        sqlite3_vfs* system = sqlite3_vfs_find(nullptr);
        system->xSetSystemCall(system, "pwrite64", function);
    }
    static ssize_t write(int file, const void* bytes, size_t count, off64_t offset) {
        if (offset > 6'000'000 &&
            fs::read_symlink(concat("/proc/self/fd/", file)).string().ends_with("-journal")) {
            errno = ENOSPC;
            return -1;
        }
        return ::pwrite64(file, bytes, count, offset);
    }
};

/// A released session with probes, an answer, a sweep and evaluations, in a folder of its own.
struct Desk : test::ScratchFolder {
    Database& open() {
        workbench.open(file, IfMissing::Refuse);
        return workbench.database();
    }
    RunId addRunningRun(const std::string& host, int process) {
        RunRecorder recorder(workbench.session(), RunKind::Probe);
        recorder.record().request = "{}";
        recorder.announce();
        execute(workbench.database(), "UPDATE runs SET host = ?, process = ? WHERE id = ?", host,
                process, recorder.record().id);
        return recorder.record().id;
    }
    RunStatus statusOf(RunId id) const { return findRun(workbench.database(), id)->status; }
    /// Writes the session as a crash would leave it, halfway through deleting its probes.
    Path crashedCopy(const test::ScratchFolder& elsewhere) {
        Database& database = open();
        database.exec("PRAGMA cache_size = 1");
        const Transaction unfinished(database);
        database.exec("DELETE FROM probes; DELETE FROM projections; DELETE FROM splits");
        fs::copy(path(), elsewhere.path());
        return elsewhere / "s.headway";
    }

    Path file = write("s.headway", readFile(test::fixture("sessions/format2.headway")));
    Workbench workbench;
};

template <typename Action>
std::string adviceOn(const Action& action) {
    try {
        action();
    } catch (const std::exception&) {
        return currentFailure().remedy;
    }
    return "(not thrown)";
}

std::set<Path> filesIn(const Path& folder) {
    return {fs::directory_iterator(folder), fs::directory_iterator()};
}

TrainRequest training(const Path& out) {
    return {.model = {test::tinyModel("bert"), "", {.threads = 1}},
            .pairs = {.limit = 12},
            .recipe = {.epochs = 1, .batch = 4},
            .out = out,
            .scores = false};
}

void trainOneStep(Workbench& workbench, const TrainRequest& request) {
    const auto stop = [](const TrainRun& run) {
        if (run.steps.size() == 1) {
            throw Cancelled();
        }
    };
    QVERIFY_THROWS_EXCEPTION(Cancelled, train(workbench, request, stop, {}));
}

} // namespace

/// bench/faults.py does the same to the real program, at random moments.
class DurabilityTest : public QObject {
    Q_OBJECT
private slots:
    void aRunIsInterruptedOnlyIfItsOwnProcessIsGone() {
        Desk desk;
        desk.open();
        const Zombie zombie;
        const RunId live = desk.addRunningRun(hostName(), ::getpid());
        const RunId foreign = desk.addRunningRun("not-" + hostName(), zombie.process);
        const RunId unreaped = desk.addRunningRun(hostName(), zombie.process);
        const RunId reused = desk.addRunningRun(hostName(), ::getpid());
        execute(desk.workbench.database(),
                "UPDATE runs SET started = '2001-01-01T00:00:00Z' WHERE id = ?", reused);

        QCOMPARE(desk.open()
                     .execAndGet("SELECT group_concat(id) FROM runs WHERE status = 'interrupted'")
                     .getString(),
                 concat(unreaped, ",", reused));
        QVERIFY(desk.statusOf(live) == RunStatus::Running);
        QVERIFY(desk.statusOf(foreign) == RunStatus::Running);
    }

    void onlyTheTemporariesOfTheDeadAreRemoved() {
        const test::ScratchFolder folder;
        const Zombie zombie;
        const std::string own = claimTemporaryFile(folder.path(), "a.csv").filename();
        const std::string prefix = own.substr(0, own.size() - concat(::getpid(), "-a.csv").size());
        folder.write(concat(prefix, zombie.process, "-b.headway"), "");
        folder.write(concat(prefix, zombie.process, "-b.headway-journal"), "");
        const std::set<Path> kept{
            folder.write(concat(prefix, ::getppid(), "-b.headway"), ""),
            folder.write(concat(".headway-otherbox-", zombie.process, "-b.headway"), ""),
            folder.write(concat(".", zombie.process, "-notes.txt"), ""),
            folder.write(std::string(251, 'n') + ".csv", "")};
        QVERIFY(filesIn(folder.path()) == kept);
    }

    void aFullDiskStillShowsASessionThatWasKilled() {
        Desk desk;
        desk.open();
        const Zombie zombie;
        const RunId killed = desk.addRunningRun(hostName(), zombie.process);
        {
            const test::FileSizeLimit full(0);
            desk.open();
        }
        QVERIFY(desk.statusOf(killed) == RunStatus::Interrupted);
        QVERIFY(takeSnapshot(desk.workbench).sweep);
    }

    void aFullDiskStillShowsAnOlderFormat() {
        Desk desk;
        const std::string before = readFile(desk.file);
        {
            const test::FileSizeLimit full(0);
            desk.open();
        }
        const Snapshot snapshot = takeSnapshot(desk.workbench);
        QVERIFY(snapshot.readOnly && snapshot.probes && snapshot.sweep);
        QVERIFY(readFile(desk.file) == before);
    }

    void aRunThatTheDiskCutShortDoesNotStayRunning() {
        Desk desk;
        Database& database = desk.open();
        const ProbeRequest request{{test::tinyModel("llama")},
                                   {desk.write("data.csv", test::plantedCsv()).string()}};
        std::optional<test::FileSizeLimit> full;
        const Progress filling{[&](const ProgressStep& step) {
            if (step.stage == "Fitting probes" && !full) {
                full.emplace(0);
            }
        }};
        const std::string advice = adviceOn([&] { probe(desk.workbench, request, filling); });
        full.reset();
        QVERIFY2(advice.find("Free some space") != std::string::npos, advice.c_str());
        QVERIFY(listRuns(database).back().status == RunStatus::Interrupted);
        QVERIFY(desk.statusOf(probe(desk.workbench, request, {})->id) == RunStatus::Finished);
    }

    void compactingNeedsLittleRoom() {
        Desk desk;
        Database& database = desk.open();
        storeActivations(database, "key", Array::zeros({3, 1024, 1024}));
        const LittleRoom room;
        QVERIFY_THROWS_EXCEPTION(SQLite::Exception, database.exec("DELETE FROM activations"));
        QCOMPARE(dropActivations(database), 3 * 1024 * 1024 * 4);
        QVERIFY(fs::file_size(desk.file) < 1'000'000 && takeSnapshot(desk.workbench).probes);
    }

    void aReadOnlyFolderShowsEverything_data() {
        QTest::addColumn<bool>("crashed");
        QTest::addColumn<bool>("writableFiles");
        QTest::newRow("closed") << false << false;
        QTest::newRow("closed, writable") << false << true;
        QTest::newRow("crashed") << true << false;
        QTest::newRow("crashed, writable") << true << true;
    }
    void aReadOnlyFolderShowsEverything() {
        QFETCH(bool, crashed);
        QFETCH(bool, writableFiles);
        Desk desk;
        const test::ScratchFolder shelf;
        const Path file = desk.crashedCopy(shelf);
        QVERIFY(readFile(file) != readFile(desk.file));
        if (!crashed) {
            settleJournal(file, 0);
            QVERIFY(readFile(file) == readFile(desk.file));
        }
        const std::set<Path> files = filesIn(shelf.path());
        for (const Path& each : files) {
            fs::permissions(each, fs::perms(writableFiles ? 0666 : 0444));
        }
        fs::permissions(shelf.path(), fs::perms(0555));
        Workbench visitor;
        bool readOnly = false;
        std::string advice;
        {
            const test::OrdinaryUser user;
            visitor.open(file, IfMissing::Refuse);
            readOnly = visitor.session().readOnly();
            advice = adviceOn([&] { probe(visitor, {}, {}); });
        }
        fs::permissions(shelf.path(), fs::perms::owner_all);
        QVERIFY(readOnly && filesIn(shelf.path()) == files);
        QVERIFY2(advice.find("a folder that you can write to") != std::string::npos,
                 advice.c_str());
        visitor.saveAs(desk / "copy.headway");
        QVERIFY(visitor.requireProbeRun()->result == desk.workbench.requireProbeRun()->result);
    }

    void savingThroughALinkSparesTheCopyAnOldJournal() {
        Desk desk;
        const test::ScratchFolder elsewhere;
        const Path crashed = desk.crashedCopy(elsewhere);
        fs::create_symlink(crashed, desk / "link.headway");
        Workbench empty;
        empty.saveAs(desk / "link.headway");
        QCOMPARE(empty.database().execAndGet("PRAGMA integrity_check").getString(), "ok");
        QVERIFY(listRuns(empty.database()).empty());
    }

    void aResumeThatDiesAtOnceLeavesARunToResume() {
        Desk desk;
        Database& database = desk.open();
        const TrainRequest request = training(desk / "model");
        trainOneStep(desk.workbench, request);
        database.exec("CREATE TEMP TRIGGER dies BEFORE INSERT ON trainings "
                      "BEGIN SELECT raise(ABORT, 'dead'); END");
        QVERIFY_THROWS_EXCEPTION(SQLite::Exception, train(desk.workbench, request, {}, {}));
        QVERIFY(canResume(loadTraining(database, latestTraining(database).value())));
    }

    void aCheckpointBesideItsFinishedModelIsRemoved() {
        Desk desk;
        const TrainRequest request = training(desk / "model");
        const Path checkpoint = desk / "model/checkpoint.safetensors";
        trainOneStep(desk.workbench, request);
        const std::string content = readFile(checkpoint);
        const std::string trained = train(desk.workbench, request, {}, {}).fingerprint;
        writeFile(checkpoint, content);
        QCOMPARE(train(desk.workbench, request, {}, {}).fingerprint, trained);
        QVERIFY(!fs::exists(checkpoint));
    }
};

HEADWAY_SUITE(DurabilityTest)
#include "durability_test.moc"
