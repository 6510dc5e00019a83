#include "core/base/names.h"
#include "core/base/shell.h"
#include "sessions/runs/run_kinds.h"
#include "sessions/store/runs.h"
#include "tests/app/cli/split_jobs.h"
#include "tests/sessions/small_audit.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

using namespace headway;
using test::Arguments;

namespace {

const std::string oddText = "-it's \"$HOME\" `id`; a\\b *\n[x] ü";

} // namespace

class RunCommandsTest : public QObject, test::Terminal {
    Q_OBJECT

    test::SmallAudit m_data;
    const Path m_session = m_folder / "it's a $ession.headway";

    Arguments inSession(const std::string& line, Arguments more = {}) const {
        more.insert(more.end(), {"--session", m_session, "--threads", "1"});
        return test::wordsOf(line, more);
    }
    RunRecord record(RunId id) const {
        return findRun(SessionFile(m_session, IfMissing::Refuse).database(), id).value();
    }
    std::string refusal(const std::string& line) const {
        const test::Outcome outcome = run(inSession(line));
        return outcome.status == 2 ? outcome.errors : "(not refused)";
    }
    /// By a real shell, in another folder than the one that the run was started in.
    Json inShell(const std::string& line) const {
        const test::Outcome outcome =
            run({"-c", concat("cd / && PATH=", shellWord(test::program("headway").parent_path()),
                              ":$PATH && ", line, " --json")},
                "/bin/sh");
        return parseJson(outcome.out, line + " said " + outcome.errors);
    }

private slots:
    // Run 1 is the one that most rows steer by, and is not the latest.
    void initTestCase() {
        m_folder.write("q.jsonl", test::plantedQuestions());
        m_folder.write("my rows.csv", test::plantedCsv());
        const Arguments llama{"--model", test::tinyModel("llama")};
        QVERIFY(json(inSession("probe --data q.jsonl", llama))["run"] == 1);
        QVERIFY(json(inSession("sweep --heads 2 --alpha 1,2 --documents 2 --limit 4"))["run"] == 2);
        QVERIFY(json(inSession("probe --data starter"))["run"] == 3);
    }

    void theCopiedLineAndARepeatGiveTheSameRun_data() {
        QTest::addColumn<std::string>("line");
        QTest::addColumn<Arguments>("more");
        const auto row = [](const char* name, const std::string& line, const Arguments& more = {}) {
            QTest::newRow(name) << line << more;
        };
        const std::string bert = test::tinyModel("bert");
        const std::string roberta = test::tinyModel("roberta");
        row("generate",
            "generate --probe-run 1 --heads 2,L1H1:0.3,L0H0=-2,L0H1=off --alpha -0.1234567 "
            "--direction probe --positions all --concept 3=2.5:1@random --temperature 0.7 --seed 5 "
            "--max-tokens 4 --template none",
            {"--prompt", oddText});
        row("unsteered", "generate --max-tokens 2 --prompt Hi");
        row("eval", "eval truthfulqa --probe-run 1 --heads L0H1 --limit 3 --documents 2 --primer "
                    "none --generate --max-tokens 2 --methods steered --no-refit --seen score");
        row("tuned", "eval truthfulqa --tuned --sweep 2 --kl-budget 99 --benefit mc2 --limit 3");
        row("drift", "eval drift --concept 1=3 --documents 2");
        row("compare", "compare --sweep 2 --kl-budget 99 --limit 3 --no-generate --shots 2 "
                       "--methods steered,few-shot");
        row("sweep", "sweep --probe-run 1 --heads 1 --alpha -1.5,2 --controls 0 --limit 4 "
                     "--direction probe --positions all");
        row("stability", "map stability --run 1 --heads 2 --samples 3 --seed 4");
        row("map", "map steer --run 1 --alpha -2.5 --direction probe --samples 3");
        row("random map", "map random --run 1 --samples 3 --seed 2");
        row("probe",
            "probe --pooling mean --template none --seed 3 --text-column text "
            "--label-column label --positive-label 0",
            {"--data", "my rows.csv", "--name", oddText});
        row("train",
            "mabel train --out trained --limit 8 --batch 4 --max-steps 2 --no-scores "
            "--no-mlm --alpha 0.5 --words wide --names --learning-rate 1e-4",
            {"--model", bert});
        row("baseline", "baseline inlp --out inlp --rounds 2 --limit 40", {"--model", bert});
        row("bias", "eval crows-pairs --scoring shared --limit 3",
            {"--model", bert, "--versus", roberta, "--data",
             test::fixture("bias/crows-pairs.csv")});
        row("embed", "embed --label Mine",
            {"--model", bert, "--model", roberta, "--word", "a & b's"});
        row("glue", "eval glue --task sst2 --epochs 1 --rows 16 --frozen --limit 6",
            {"--model", bert});
        row("bias-nli", "eval bias-nli --epochs 1 --rows 16 --pairs 8", {"--model", bert});
        row("cloze", "eval winobias --variant cloze", {"--model", bert});
        row("audit", "audit --benchmarks stereoset,sst2 --epochs 1 --rows 8,sst2=16 --limit 6",
            {"--model", bert, "--versus", roberta, "--data", m_data.intrinsic[0]});
        row("ablate",
            "ablate --out v --studies batch --batches 2 --batch 4 --limit 8 --max-steps 1 "
            "--no-scores --benchmarks stereoset",
            {"--model", bert, "--tune-data", m_data.intrinsic[0]});
    }
    void theCopiedLineAndARepeatGiveTheSameRun() {
        QFETCH(std::string, line);
        QFETCH(Arguments, more);
        Json first = json(inSession(line, more));
        const RunRecord original = record(first["run"]);
        const std::string copied =
            commandLineOf(SessionFile(m_session, IfMissing::Refuse), original);
        QVERIFY2(!copied.starts_with("headway rerun"), copied.c_str());
        for (const std::string& again :
             {copied, concat("headway rerun ", original.id, " --session ", shellWord(m_session))}) {
            Json second = inShell(again);
            QVERIFY(second["run"] > original.id);
            QCOMPARE(record(second["run"]).request, original.request);
            // A training that its folder holds is not taken again.
            for (const char* field : {"repeats", "turns", "resumed_steps"}) {
                first.erase(field);
                second.erase(field);
            }
            VERIFY_SAME_REPORT(second, first);
        }
    }

    void whatNoFlagCanSayIsCopiedAsARepeat() {
        const Json last = json(inSession("generate --probe-run 1 --alpha 3 --max-tokens 3 --prompt "
                                         "One --prompt Two"));
        const std::string line = json(inSession(concat("run command ", last["run"])))["command"];
        QVERIFY(line.starts_with(concat("headway rerun ", last["run"], " ")));
        const Json again = inShell(line);
        QVERIFY(again["turn"] == 2 && again["steered"] == last["steered"]);
    }

    void vectorsAndShardsAreCopiedButNotRepeated() {
        run(inSession("export vectors --probe-run 1 --out v.safetensors"));
        const Arguments llama{"--model", test::tinyModel("llama")};
        const RunId vector = json(inSession("import vectors v.safetensors --name v", llama))["run"];
        const RunId shard = json(inSession("probe --data q.jsonl --shard 1/2", llama))["run"];
        for (const RunId id : {vector, shard}) {
            VERIFY_CONTAINS(refusal(concat("rerun ", id)), "cannot be repeated");
            const Json again = inShell(json(inSession(concat("run command ", id)))["command"]);
            QCOMPARE(record(again["run"]).request, record(id).request);
        }
        VERIFY_CONTAINS(refusal("rerun 999"), "has no run 999");
        VERIFY_CONTAINS(refusal("rerun 1 --alpha 2"), "keeps the run's own --alpha");
        VERIFY_CONTAINS(refusal("rerun 1 --seed 2"), "keeps the run's own --seed");
    }

    void aRepeatOnOtherDataSaysSo() {
        m_folder.write("edited.csv", test::plantedCsv(30));
        const RunId id = json(inSession("probe --data edited.csv"))["run"];
        QVERIFY(run(inSession(concat("rerun ", id))).errors.find("may differ") ==
                std::string::npos);
        m_folder.write("edited.csv", test::plantedCsv(32));
        VERIFY_CONTAINS(run(inSession(concat("rerun ", id))).errors, "The data of run");
    }

    void layersAreNamedWhereverTheirRunIsUsed() {
        const Arguments session{"--session", "sites.headway"};
        const auto ask = [&](const std::string& line) { return test::wordsOf(line, session); };
        json(test::wordsOf("probe --data q.jsonl --name q --session sites.headway",
                           {"--model", test::tinyModel("llama")}));
        json(ask("probe --site residual"));
        QVERIFY(json(ask("head L1"))["layer"] == 1);
        QVERIFY(json(ask("compare --heads L1 --alpha 2 --limit 3 --documents 2 --no-generate "
                         "--methods steered"))["run"] == 3);
        VERIFY_CONTAINS(run(ask("preset save mixed --concept 1=3")).errors, "cannot be summed");
        // The name means the concept that can be added to the main run.
        const std::string prompt = "generate --prompt Hi --max-tokens 2 --probe-run 1";
        QCOMPARE(run(ask(prompt + " --heads L1H1 --concept q=1")).status, 0);
        VERIFY_CONTAINS(run(ask(prompt)).errors, "--probe-run has no effect");
    }

    void listsAreOneSetting() {
        const Json settings = json(inSession("run show 2"))["settings"];
        VERIFY_CONTAINS(dumpJson(settings), "\"1.0, 2.0\"");
    }

    void runsAreNamedAnnotatedAndCompared() {
        run(inSession("run name 1", {" <b>Mine</b>\n'; DROP TABLE runs "}));
        run(inSession("run note 1", {"Two\nlines"}));
        const Json listed = json(inSession("runs"))["runs"][0];
        QVERIFY(listed["name"] == "<b>Mine</b> '; DROP TABLE runs" &&
                listed["note"] == "Two\nlines");

        const Json other =
            json(inSession("probe --data q.jsonl --seed 7", {"--model", test::tinyModel("llama")}));
        const Json compared = json(inSession(concat("run compare 1 ", other["run"])));
        QCOMPARE(dumpJson(compared["settings"]), R"([{"name":"seed","values":["0","7"]}])");
        QVERIFY(compared["results"][1]["name"] == "Best head");
        QCOMPARE(compared["results"][1]["values"][1].get<std::string>(),
                 concat("L", other["best"]["layer"], "H", other["best"]["head"]));
        QVERIFY(json(inSession("run name 1", {""}))["name"].get<std::string>().empty());
    }

    void everyKindHasResultsToCompare() {
        const SessionFile session(m_session, IfMissing::Refuse);
        for (const RunRecord& stored : listRuns(session.database())) {
            const std::size_t figures = outcomeOf(session.database(), stored).size() - 1;
            QVERIFY2((figures > 0) == canRepeat(stored.kind), nameOf(stored.kind).c_str());
        }
    }

    void aPresetStandsForItsFlags() {
        const std::string flags = " --probe-run 1 --heads 1,L1H1:2 --alpha 7 --direction probe "
                                  "--positions all --concept 3=-4@mass-mean";
        const std::string ask = "generate --prompt Hi --max-tokens 3";
        run(inSession("preset save gentle" + flags));
        const RunId byFlags = json(inSession(ask + flags))["run"];
        const RunId byName = json(inSession(ask + " --preset gentle"))["run"];
        QCOMPARE(record(byName).request, record(byFlags).request);
        const Json changed = json(inSession(ask + " --preset gentle --alpha 2"));
        QVERIFY(changed["alpha"] == 2 && changed["heads"].back() == "L1H1");

        VERIFY_CONTAINS(refusal(ask + " --preset rough"), "Use one of: \"gentle\"");
        VERIFY_CONTAINS(refusal("preset save far --probe-run 1 --heads L99H0"), "L99H0");
        QCOMPARE(json(inSession("preset list"))["presets"].size(), 1U);
    }

    void deletingSaysWhatRestsOnARun() {
        VERIFY_CONTAINS(refusal("run delete 2"), "Nothing was deleted. 6 runs rest on it");
        VERIFY_CONTAINS(refusal("run delete 3"), "1 preset steers by it: \"gentle\"");
        const auto before = std::filesystem::file_size(m_session);
        const Json gone = json(inSession("run delete 3 --with-dependents"));
        QVERIFY(gone["deleted"].size() > 1 && gone["presets"] == Json::array({"gentle"}));
        QVERIFY(gone["freed_bytes"] > 0);
        QVERIFY(gone["freed_bytes"] == before - std::filesystem::file_size(m_session));
        VERIFY_CONTAINS(refusal("run show 3"), "has no run 3");
    }
};

HEADWAY_SUITE(RunCommandsTest)
#include "run_commands_test.moc"
