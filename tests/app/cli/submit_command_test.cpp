#include "tests/app/cli/split_jobs.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <QStandardPaths>

using namespace headway;
using test::Arguments;
using test::wordsOf;
namespace fs = std::filesystem;

/// On a real Slurm of one node, which ends with this process at the latest.
class SubmitCommandTest : public QObject, test::Terminal {
    Q_OBJECT

    const Path m_script = test::sourceFile("scripts/slurm");
    test::ScratchFolder m_cluster;
    test::ScopedVariable m_conf{"SLURM_CONF", (m_cluster / "slurm.conf").string()};
    const Arguments m_inputs{"--model", test::tinyModel("llama"), "--data", "q.jsonl", "--threads",
                             "1"};

    Json submit(const std::string& session, const std::string& flags,
                const Arguments& job = {}) const {
        const test::Outcome outcome = run(submission(session, "--json " + flags, job));
        return parseJson(outcome.out, "The output of a command that said: " + outcome.errors);
    }

    static Arguments submission(const std::string& session, const std::string& flags,
                                const Arguments& job = {}) {
        Arguments arguments = wordsOf("submit " + flags, {"--session", session});
        if (!job.empty()) {
            arguments.emplace_back("--");
            arguments.insert(arguments.end(), job.begin(), job.end());
        }
        return arguments;
    }

    /// Each shard's, and then the merge's.
    static QString statesOf(const Json& status) {
        std::vector<std::string> states;
        for (const Json& shard : status["shards"]) {
            states.push_back(shard["state"]);
        }
        states.push_back(status["merge"]["state"]);
        return QString::fromStdString(join(states, " "));
    }

    /// The states once the queue is empty. The limit only keeps a broken cluster from hanging.
    QString outcomeOf(const std::string& session) const {
        for (int look = 0; look < 600; ++look) {
            const test::Outcome queue = run({"--noheader"}, "squeue");
            if (queue.status == 0 && queue.out.empty()) {
                break;
            }
            QTest::qSleep(500);
        }
        return statesOf(submit(session, "--status"));
    }

    /// Lets the held jobs run: the merge first, which a failed shard would take off the queue.
    int release() const {
        const Arguments list = wordsOf("--noheader --array --sort=j --format=%i");
        const QString jobs = QString::fromStdString(run(list, "squeue").out).simplified();
        return run(wordsOf("release " + jobs.toStdString()), "scontrol").status;
    }

private slots:
    void initTestCase() {
        if (QStandardPaths::findExecutable("sbatch").isEmpty()) {
            SKIP_ABSENT("Slurm is not installed; scripts/slurm install does that.");
        }
        const test::Outcome started =
            run({"start", m_cluster.path(), concat(QCoreApplication::applicationPid())}, m_script);
        QVERIFY2(started.status == 0, started.errors.c_str());
        m_folder.write("q.jsonl", test::plantedQuestions());
    }

    void cleanupTestCase() { QCOMPARE(run({"stop", m_cluster.path()}, m_script).status, 0); }

    void aJobIsMergedAndItsTextStaysText() {
        const std::string name =
            "[a,b] it's \"$HOME\" `touch x` $(touch x); \\ %j\r\n#PBS -q none\n#SBATCH -p none\n*";
        const std::string session = "it's 100%j $x/s s.headway";
        Arguments job = wordsOf("probe", m_inputs);
        job.insert(job.end(), {"--name", name});
        QCOMPARE(statesOf(submit(session, "--shards 2", job)), "queued queued queued");
        QCOMPARE(outcomeOf(session), "finished finished finished");
        const Json result = readJsonFile(m_folder / (session + ".jobs/1/result.json"));
        QCOMPARE(result["name"].get<std::string>(), name);
        VERIFY_SAME_REPORT(result, json(job));
        QVERIFY(!fs::exists(m_folder / "x"));
        const Json status = submit(session, "--status");
        VERIFY_CONTAINS(readFile(status["shards"][1]["log"].get<std::string>()),
                        "Shard 1/2 of probe");
        QCOMPARE(json({"runs", "--session", session})["runs"].size(), 1U);
    }

    void aFailedShardIsRequeued() {
        const Arguments job = wordsOf("eval truthfulqa --heads 2 --documents 2 --threads 1");
        json(wordsOf("probe --session e.headway", m_inputs));
        fs::copy(m_folder / "e.headway", m_folder / "whole.headway");
        submit("e.headway", "--shards 3 --sbatch=--hold", job);
        QCOMPARE(statesOf(submit("e.headway", "--status")), "queued queued queued queued");
        VERIFY_CONTAINS(run(submission("e.headway", "--requeue")).errors, "Nothing has failed");

        const Path broken = m_folder.write("e.headway.jobs/1/shard-1.headway", "Not a session.");
        QCOMPARE(release(), 0);
        QCOMPARE(outcomeOf("e.headway"), "finished failed finished failed");
        const Json before = submit("e.headway", "--status");
        VERIFY_CONTAINS(readFile(before["shards"][1]["log"].get<std::string>()), "not a Headway");
        QCOMPARE(json(wordsOf("runs --session e.headway"))["runs"].size(), 1U);

        fs::remove(broken);
        const Json after = submit("e.headway", "--requeue");
        QCOMPARE(statesOf(after), "finished queued finished queued");
        QVERIFY(after["shards"][0] == before["shards"][0]);
        QCOMPARE(release(), 0);
        QCOMPARE(outcomeOf("e.headway"), "finished finished finished finished");
        const Json result = readJsonFile(m_folder / "e.headway.jobs/1/result.json");
        Arguments whole = job;
        whole.insert(whole.end(), {"--session", "whole.headway"});
        VERIFY_SAME_REPORT(result, json(whole));
        QCOMPARE(result["merged"]["measured_again"].get<int>(), 0);
        QCOMPARE(json(wordsOf("runs --session e.headway"))["runs"].size(), 2U);
    }

    void aShardIsRequeuedWhileAnotherWaits() {
        const Json first =
            submit("w.headway", "--shards 2 --sbatch=--hold", wordsOf("probe", m_inputs));
        QCOMPARE(run({first["shards"][0]["slurm_job"].get<std::string>()}, "scancel").status, 0);
        QCOMPARE(submit("w.headway", "--status")["shards"][0]["state"].get<std::string>(),
                 "failed");
        QVERIFY(submit("w.headway", "--requeue")["shards"][1] == first["shards"][1]);
        QCOMPARE(release(), 0);
        QCOMPARE(outcomeOf("w.headway"), "finished finished finished");
        QCOMPARE(json(wordsOf("runs --session w.headway"))["runs"].size(), 1U);
    }

    void aDryRunAndARefusalLeaveNothing() {
        const Arguments job = wordsOf("sweep --memory-budget 2GB", m_inputs);
        const Json plan = submit("n.headway", "--shards 4 --dry-run --sbatch=--time=5", job);
        VERIFY_CONTAINS(dumpJson(plan["commands"][0]),
                        R"("--cpus-per-task=1","--time=5","--array=0-3")");
        VERIFY_CONTAINS(plan["merge_script"].get<std::string>(), "--memory-budget 2000001kB");
        const test::Outcome refused =
            run(submission("n.headway", "--shards 2 --sbatch=--partition=none", job));
        QCOMPARE(refused.status, 1);
        VERIFY_CONTAINS(refused.errors, "nvalid partition");
        QVERIFY(!fs::exists(m_folder / "n.headway") && !fs::exists(m_folder / "n.headway.jobs/1"));
    }

    void badUsageIsNamed() {
        for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
                 {"--shards 2", "a command after --"},
                 {"-- probe", "--shards"},
                 {"--status -- probe", "either"},
                 {"--status", "No job was submitted"},
                 {"--shards 2 --model m -- probe", "--model belongs to the job's command"},
                 {"--shards 2 --sbatch gpu -- probe", "not an option of sbatch"},
                 {"--shards 2 -- probe --wrong", "--wrong"},
                 {"--shards 2 -- probe --shard 0/2", "leave --shard out"},
                 {"--shards 2 -- probe --session t", "a session of its own"},
                 {"--shards 2 -- generate --prompt Why", "cannot be split"}}) {
            const test::Outcome outcome = run(wordsOf("submit --session n.headway " + line));
            VERIFY_CONTAINS(outcome.errors, cause);
            QCOMPARE(outcome.status, 2);
        }
        const test::ScopedVariable path("PATH", m_folder.path().string());
        VERIFY_CONTAINS(run(submission("n.headway", "--shards 2", {"probe"})).errors, "login node");
    }
};

HEADWAY_SUITE(SubmitCommandTest)
#include "submit_command_test.moc"
