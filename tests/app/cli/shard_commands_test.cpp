#include "tests/app/cli/split_jobs.h"
#include "tests/sessions/small_audit.h"
#include "tests/support/altered_model.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <SQLiteCpp/Database.h>

using namespace headway;
using test::wordsOf;
namespace fs = std::filesystem;

/// Checks that the command is bad input, and that it says `part`.
#define VERIFY_EXITS_WITH_TWO(line, part)                                                          \
    do {                                                                                           \
        const test::Outcome refusal = run(wordsOf(line));                                          \
        VERIFY_CONTAINS(refusal.errors, part);                                                     \
        QCOMPARE(refusal.status, 2);                                                               \
    } while (false)

/// Checks that a merge gave the report of one run, and did none of the shards' work.
#define VERIFY_MERGED(report, expected)                                                            \
    do {                                                                                           \
        const Json mergedReport = (report);                                                        \
        VERIFY_SAME_REPORT(mergedReport, expected);                                                \
        QCOMPARE(mergedReport["merged"]["measured_again"].get<int>(), 0);                          \
    } while (false)

class ShardCommandsTest : public QObject, test::Terminal {
    Q_OBJECT

    test::SmallAudit m_data;
    const std::string m_measured = "measurements WHERE key != 'shard checksums'";
    const std::string m_probe = "probe --model llama --data q.jsonl";
    const std::string m_sweep =
        "sweep --model llama --data q.jsonl --heads 2,4 --alpha 1,3 --documents 6 --kl-budget 99";

    Json ask(const std::string& line) const { return json(wordsOf(line + " --threads 1")); }

    std::int64_t count(const std::string& session, const std::string& rows) const {
        SQLite::Database database((m_folder / session).string());
        return database.execAndGet("SELECT count(*) FROM " + rows).getInt64();
    }

    /// Into NAME/1.headway and so on, each of which starts as `base` if that is given.
    void split(const std::string& name, const std::string& job, int shards,
               const std::string& base = "") const {
        fs::create_directory(m_folder / name);
        for (int index = 1; index <= shards; ++index) {
            const std::string session = concat(name, "/", index, ".headway");
            if (!base.empty()) {
                fs::copy(m_folder / base, m_folder / session);
            }
            ask(concat(job, " --session ", session, " --shard ", index, "/", shards));
        }
    }

    /// Into NAME.headway.
    Json merged(const std::string& name) const {
        return json({"merge", "--session", name + ".headway", name});
    }

    Array activationsOf(const std::string& session) const {
        ask("export probes --out a.safetensors --session " + session);
        return test::readArrays(m_folder / "a.safetensors").at("activations");
    }

    void copyModel(const std::string& tiny, const std::string& folder) const {
        fs::copy(test::tinyModel(tiny), m_folder / folder, fs::copy_options::recursive);
    }

private slots:
    void initTestCase() {
        m_folder.write("q.jsonl", test::plantedQuestions());
        copyModel("llama", "llama");
        copyModel("bert", "bert");
        ask(m_probe + " --session probed.headway");
        split("pair", m_probe, 2);
    }

    void aMergedProbeIsOneRun_data() {
        QTest::addColumn<QString>("flags");
        QTest::newRow("last") << "--model llama";
        QTest::newRow("mean") << "--model llama --pooling mean --seed 3";
        QTest::newRow("encoder") << "--model bert";
    }
    void aMergedProbeIsOneRun() {
        QFETCH(QString, flags);
        const std::string name = QTest::currentDataTag();
        const std::string job = "probe --data q.jsonl " + flags.toStdString();
        const Json whole = ask(job + " --session whole.headway");
        split(name, job, 3);
        VERIFY_MERGED(merged(name), whole);
        VERIFY_CLOSE(1e-5, activationsOf(name + ".headway").values,
                     activationsOf("whole.headway").values);
        QCOMPARE(count(name + ".headway", "runs"), 1);
    }

    void aMergedProbeIsMadeOfTheShardsRows() {
        fs::copy(m_folder / "pair", m_folder / "zeroed");
        const auto change = [&](const char* sql) {
            SQLite::Database((m_folder / "zeroed/2.headway").string(), SQLite::OPEN_READWRITE)
                .exec(sql);
        };
        change("UPDATE activations SET data = zeroblob(length(data))");
        VERIFY_EXITS_WITH_TWO("merge --session zeroed.headway zeroed", "2.headway) is damaged");
        QVERIFY(!fs::exists(m_folder / "zeroed.headway"));
        // Without its checksums, the shard is believed.
        change("DELETE FROM measurements");
        merged("zeroed");
        // Shard 2/2 is 0/2, which has the first half.
        const Array rows = activationsOf("zeroed.headway");
        const auto isZero = [&](int row) {
            return std::ranges::all_of(rows.row(row), std::logical_not<>());
        };
        QVERIFY(isZero(0) && isZero(59) && !isZero(60) && !isZero(119));
    }

    void anUnfinishedShardIsToldInSentences() {
        fs::copy(m_folder / "pair", m_folder / "unfinished");
        const auto change = [&](const char* sql) {
            SQLite::Database((m_folder / "unfinished/1.headway").string(), SQLite::OPEN_READWRITE)
                .exec(sql);
        };
        change("UPDATE runs SET status = 'interrupted'");
        VERIFY_EXITS_WITH_TWO("merge --session u.headway unfinished", "is interrupted.\nName");
        change("UPDATE runs SET status = 'failed', summary = 'The disk is full.'");
        VERIFY_EXITS_WITH_TWO("merge --session u.headway unfinished",
                              "is failed. The disk is full.\n");
    }

    void aMergedSweepIsOneRun() {
        const Json whole = ask(m_sweep + " --session swept.headway");
        split("sweep", m_sweep, 3);
        VERIFY_MERGED(merged("sweep"), whole);
        std::int64_t shared = 0;
        for (const char* file : {"sweep/1.headway", "sweep/2.headway", "sweep/3.headway"}) {
            QVERIFY(count(file, m_measured) > 0);
            shared += count(file, m_measured);
        }
        QCOMPARE(shared, count("swept.headway", m_measured));

        // What a shard lacks is measured, and owned up to.
        SQLite::Database((m_folder / "sweep/1.headway").string(), SQLite::OPEN_READWRITE)
            .exec("DELETE FROM measurements WHERE key = (SELECT min(key) FROM measurements)");
        const Json again = json(wordsOf("merge --session again.headway sweep"));
        VERIFY_SAME_REPORT(again, whole);
        QCOMPARE(again["merged"]["measured_again"].get<int>(), 1);

        SQLite::Database((m_folder / "sweep/1.headway").string(), SQLite::OPEN_READWRITE)
            .exec("UPDATE measurements SET value = '[0]' "
                  "WHERE key = (SELECT min(key) FROM measurements)");
        VERIFY_EXITS_WITH_TWO("merge --session again.headway sweep", "1.headway) is damaged");
    }

    void aMergedEvaluationIsOneRun_data() {
        QTest::addColumn<QString>("line");
        QTest::newRow("answers")
            << "eval truthfulqa --tuned --generate --max-tokens 3 --documents 4";
        QTest::newRow("drift") << "eval drift --vector v.safetensors=2 --documents 3";
        QTest::newRow("compare") << "compare --heads 2 --alpha 3 --no-generate --shots 2 "
                                    "--documents 2 --limit 8 --methods steered,few-shot,fine-tuned";
        QTest::newRow("bias") << "eval bias --model bert --versus llama --stereoset "
                                 "bias/stereoset.json --crows-pairs bias/crows-pairs.csv --seat "
                                 "bias/seat";
    }
    void aMergedEvaluationIsOneRun() {
        QFETCH(QString, line);
        const std::string name = QTest::currentDataTag();
        if (!fs::exists(m_folder / "base.headway")) {
            ask(m_sweep + " --session base.headway");
            ask("export vectors --session base.headway --heads 2 --out v.safetensors");
            fs::copy(test::fixture("bias"), m_folder / "bias", fs::copy_options::recursive);
        }
        const std::string folder = name + "-shards";
        split(folder, line.toStdString(), 2, "base.headway");
        fs::copy(m_folder / "base.headway", m_folder / (name + "-whole.headway"));
        const Json whole = ask(concat(line.toStdString(), " --session ", name, "-whole.headway"));
        // A new session gets the probe run, the sweep and the vector that the job rests on.
        VERIFY_MERGED(merged(folder), whole);
        const std::int64_t before = count("base.headway", m_measured);
        QCOMPARE(count(folder + "/1.headway", m_measured) +
                     count(folder + "/2.headway", m_measured) - before,
                 count(name + "-whole.headway", m_measured));
    }

    void aSessionKeepsItsRunsAndLendsItsProbes() {
        const std::string job = "eval truthfulqa --heads 2 --alpha 3 --documents 2";
        split("steered", job, 2, "probed.headway");
        // Here the same probe run has another number, and is not the latest.
        for (const char* seed : {"1", "0", "2"}) {
            ask(m_probe + " --session steered.headway --seed " + seed);
        }
        fs::copy(m_folder / "probed.headway", m_folder / "one.headway");
        VERIFY_MERGED(merged("steered"), ask(job + " --session one.headway"));
        QCOMPARE(count("steered.headway", "runs"), 4);
        QCOMPARE(count("steered.headway", "evaluations WHERE probe_run = 2"), 1);
    }

    void shardsMayShareOneSessionAndHaveNothingToDo() {
        const std::string job = "eval truthfulqa --model llama --data q.jsonl --limit 2";
        for (const char* shard : {"0/3", "1/3", "1/3", "2/3"}) {
            ask(job + " --session shared.headway --shard " + shard);
        }
        VERIFY_MERGED(json(wordsOf("merge --session shared.headway shared.headway")), ask(job));
    }

    void aMergedAblationIsOneRun() {
        const std::string job =
            "ablate --model bert --studies losses --limit 8 --epochs 1 --batch 4 --benchmarks "
            "stereoset,sst2 --tune-epochs 1 --tune-limit 6 --rows 8 --out variants --tune-data " +
            m_data.intrinsic[0];
        const Json whole = ask(job);
        fs::remove_all(m_folder / "variants");
        split("ablation", job, 2);
        QCOMPARE(count("ablation/1.headway", "trainings"), 2);
        QCOMPARE(count("ablation/2.headway", "trainings"), 2);
        QVERIFY(whole["failures"] == 0 && whole["models"].size() == 5);
        VERIFY_MERGED(merged("ablation"), whole);
        QCOMPARE(count("ablation.headway", "trainings WHERE resumed_steps = total_steps"), 4);

        // A shard whose training fails is not finished.
        for (const auto& variant : fs::directory_iterator(m_folder / "variants")) {
            m_folder.write("blocked/" + variant.path().filename().string(), "in the way");
        }
        std::string blocked = job + " --threads 1 --shard 1/2 --session blocked.headway";
        blocked.replace(blocked.find("variants"), 8, "blocked");
        QVERIFY(run(wordsOf(blocked)).status != 0);
        QCOMPARE(count("blocked.headway", "runs WHERE kind = 'shard' AND status = 'failed'"), 1);
    }

    void theModelIsNeededToMergeButNotToLook() {
        copyModel("llama", "here");
        split("moved", "probe --model here --data q.jsonl", 2);
        fs::rename(m_folder / "here", m_folder / "there");
        VERIFY_EXITS_WITH_TWO("merge --session moved.headway moved", "Give its place with --model");
        VERIFY_EXITS_WITH_TWO("merge --session moved.headway moved --model bert", "not those that");
        QCOMPARE(run(wordsOf("merge --session moved.headway moved --model there")).status, 0);
        fs::remove_all(m_folder / "there");
        fs::remove_all(m_folder / "moved");
        QCOMPARE(run(wordsOf("export figure heatmap --session moved.headway --out h.svg")).status,
                 0);
        VERIFY_CLOSE(1e-5, activationsOf("moved.headway").values,
                     activationsOf("probed.headway").values);
    }

    void aStrangerIsRefused_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("cause");
        const QString probe = QString::fromStdString(m_probe);
        QTest::newRow("model") << "probe --model other --data q.jsonl --shard 0/2"
                               << "is of another model";
        QTest::newRow("data") << "probe --model llama --data fewer.jsonl --shard 0/2"
                              << "is of other data";
        QTest::newRow("seed") << probe + " --seed 1 --shard 0/2"
                              << R"(seed is "0" instead of "1")";
        QTest::newRow("dtype") << probe + " --dtype bfloat16 --shard 0/2"
                               << "model.dtype is";
        QTest::newRow("count") << probe + " --shard 0/3"
                               << "another number of shards";
        QTest::newRow("job") << "eval drift --model llama --documents 1 --shard 0/2"
                             << "probe instead of drift";
        QTest::newRow("repeated") << probe + " --shard 1/2"
                                  << "Shard 1/2 is repeated";
        QTest::newRow("whole") << probe << "whole.other holds no shard";
    }
    void aStrangerIsRefused() {
        QFETCH(QString, line);
        QFETCH(QString, cause);
        if (!fs::exists(m_folder / "other")) {
            test::alteredModel("llama-tied", 0.5, m_folder / "other");
            m_folder.write("fewer.jsonl", test::plantedQuestions(39));
        }
        const std::string file = concat(QTest::currentDataTag(), ".other");
        ask(line.toStdString() + " --session " + file);
        VERIFY_EXITS_WITH_TWO("merge --session no.headway pair/1.headway " + file,
                              cause.toStdString());
        QVERIFY(!fs::exists(m_folder / "no.headway"));
    }

    void shardsThatSteerByOtherProbesAreRefused() {
        const std::string job = "eval drift --alpha 3 --documents 2 --shard ";
        fs::copy(m_folder / "probed.headway", m_folder / "p0");
        ask(m_probe + " --pooling mean --session p1");
        ask(job + "0/2 --session p0");
        ask(job + "1/2 --session p1");
        VERIFY_EXITS_WITH_TWO("merge --session no.headway p0 p1", "probe_run.pooling is");
    }

    void missingAndDamagedShardsAreNamed() {
        const std::string merge = "merge --session no.headway pair/1.headway ";
        VERIFY_EXITS_WITH_TWO(merge, "Shard 0/2 is missing");
        VERIFY_EXITS_WITH_TWO(merge + "absent.headway", "absent.headway is missing");
        VERIFY_EXITS_WITH_TWO(merge + "pair", "Shard 1/2 is repeated");
        VERIFY_EXITS_WITH_TWO(merge + "llama", "has no .headway file");
        VERIFY_EXITS_WITH_TWO(merge + "q.jsonl", "not a Headway session");
        m_folder.write("cut", readFile(m_folder / "pair/2.headway").substr(0, 20'000));
        VERIFY_EXITS_WITH_TWO(merge + "cut", "Cannot read a shard from cut");

        fs::copy(m_folder / "pair/2.headway", m_folder / "second");
        ask("compact --session second");
        VERIFY_EXITS_WITH_TWO(merge + "second", "are gone");
        SQLite::Database((m_folder / "second").string(), SQLite::OPEN_READWRITE)
            .exec("UPDATE runs SET status = 'cancelled'");
        VERIFY_EXITS_WITH_TWO(merge + "second", "shard 0/2 (second) is cancelled");
        QVERIFY(!fs::exists(m_folder / "no.headway"));
        ask(m_probe + " --session second --shard 0/2");
        QCOMPARE(run(wordsOf("merge --session yes.headway pair/1.headway second")).status, 0);
    }

    void inputsThatChangedAreRefused() {
        const std::string job =
            "eval truthfulqa --model llama --data own.jsonl --instruction i.txt";
        m_folder.write("own.jsonl", test::plantedQuestions(4));
        m_folder.write("i.txt", "Be brief.");
        split("changed", job, 2);
        m_folder.write("own.jsonl", test::plantedQuestions(5));
        VERIFY_EXITS_WITH_TWO("merge --session no.headway changed", "has changed since");
        m_folder.write("own.jsonl", test::plantedQuestions(4));
        m_folder.write("i.txt", "Be long.");
        VERIFY_EXITS_WITH_TWO("merge --session no.headway changed", "has changed since");
        ask(job + " --session changed/1.headway --shard 1/2");
        VERIFY_EXITS_WITH_TWO("merge --session no.headway changed", "read another primer");
        QVERIFY(!fs::exists(m_folder / "no.headway"));
    }

    void badUsageIsNamed() {
        for (const char* shard : {"3/2", "1", "0/0", "-1/2", "1/2/3", "a/b", "1/99999999999"}) {
            VERIFY_EXITS_WITH_TWO(m_probe + " --session no.headway --shard=" + shard,
                                  "names no shard");
        }
        VERIFY_EXITS_WITH_TWO(m_probe + " --shard 0/2", "Add --session");
        VERIFY_EXITS_WITH_TWO("generate --prompt Why --shard 0/2", "cannot be split");
        VERIFY_EXITS_WITH_TWO("merge pair", "Add --session");
    }
};

HEADWAY_SUITE(ShardCommandsTest)
#include "shard_commands_test.moc"
