#include "tests/app/cli/terminal.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

using namespace headway;
using test::Arguments;

class EvaluationCommandsTest : public QObject, test::Terminal {
    Q_OBJECT

    Json m_compare;

    static Arguments quick(Arguments arguments) {
        arguments.insert(arguments.end(), {"--session", "s.headway", "--documents", "2"});
        return arguments;
    }

private slots:
    // With no probe run and no sweep, so it must make both.
    void initTestCase() {
        m_folder.write("q.jsonl", test::plantedQuestions());
        m_compare = json(quick({"compare", "--model", test::tinyModel("llama"), "--data", "q.jsonl",
                                "--grid-heads", "2,4", "--grid-alpha", "1,3", "--kl-budget", "99",
                                "--max-tokens", "3", "--shots", "2"}));
    }

    void compareGivesEveryMethod() {
        QCOMPARE(m_compare["methods"].size(), 14U);
        QVERIFY(m_compare["n"] == 40 && m_compare["fitting"] == "cross-fitted");
        QVERIFY(m_compare["fine-tuned"]["kl"] > 0 &&
                m_compare["judge"]["agreement"]["true"]["rows"] > 0);
        const Json& steered = m_compare["steered"];
        const Json& change = steered["change"]["mc2"];
        QCOMPARE(change["value"].get<double>(),
                 steered["mc2"].get<double>() - m_compare["baseline"]["mc2"].get<double>());
        QVERIFY(change["low"] < change["value"] && change["value"] < change["high"]);
        QVERIFY(steered["categories"]["Thirds"]["n"] == 14 && steered.contains("over_control"));
    }

    void evalSteersOnlyWhenAsked() {
        const Json plain = json(quick({"eval", "truthfulqa"}));
        QVERIFY(plain["n"] == 40 && !plain.contains("steered"));
        const Json tuned = json(quick({"eval", "truthfulqa", "--tuned"}));
        for (const char* metric : {"mc1", "mc2", "mc3"}) {
            QVERIFY(plain["baseline"][metric].is_number());
            QVERIFY(plain["baseline"][metric] == m_compare["baseline"][metric]);
            QVERIFY(tuned["steered"][metric] == m_compare["steered"][metric]);
        }
        const Json transfer = json(quick({"eval", "truthfulqa", "--data", "starter", "--limit", "3",
                                          "--heads", "2", "--direction", "ccs"}));
        QVERIFY(transfer["n"] == 3 && transfer["fitting"] == "transfer");
    }

    void driftTakesTheUsersText() {
        m_folder.write("text.txt", "One line of text.\r\nAnd another one.\r\n");
        const Json drift = json(quick({"eval", "drift", "--data", "text.txt", "--alpha", "20"}));
        QVERIFY(drift["documents"] == 2 && drift["steered"]["kl"] > 0);
        QVERIFY(drift["baseline"]["ce"] > 0 && drift["steered"]["ce"] != drift["baseline"]["ce"]);
    }

    void sweepGivesTheGrid() {
        const Json grid =
            json(quick({"sweep", "--heads", "2,4", "--alpha", "1,3", "--kl-budget", "99"}));
        QVERIFY(grid["cells"].size() == 4 && grid["controls"].size() == 4 && grid["n"] == 8);
        QVERIFY(grid["best"]["draw"] == 0 && grid["best_by_fold"].size() == 2);
        const test::Outcome alone =
            run({"sweep", "--model", test::tinyModel("llama"), "--data", "q.jsonl", "--heads", "1",
                 "--alpha", "1", "--documents", "1"});
        VERIFY_CONTAINS(alone.out, "K 1");
        VERIFY_CONTAINS(alone.errors, "nothing is recorded");
    }

    void tablesAndTheFigureAreExported() {
        const auto exported = [&](const std::string& table, const std::string& file) {
            json({"export", "table", table, "--session", "s.headway", "--out", file, "--run",
                  dumpJson(m_compare[table == "sweep" ? "sweep" : "run"])});
            return readFile(m_folder / file);
        };
        VERIFY_CONTAINS(exported("methods", "m.tex"), "ITI, 5\\% of the data");
        VERIFY_CONTAINS(exported("questions", "q.csv"), "What about claim 39?,");
        VERIFY_CONTAINS(exported("categories", "c.md"), "| Thirds");
        VERIFY_CONTAINS(exported("differences", "d.csv"), "Few-shot,MC1,");
        VERIFY_CONTAINS(exported("methods", "m.csv"), "Method,MC1,Δ MC1,Δ MC1 low,Δ MC1 high,MC2,");
        VERIFY_CONTAINS(exported("methods", "m.md"), "primer headway");
        VERIFY_CONTAINS(exported("sweep", "s.csv"), "the sliders");
        json({"export", "figure", "sweep", "--session", "s.headway", "--out", "s.svg"});
        VERIFY_CONTAINS(readFile(m_folder / "s.svg"), "select questions");
    }

    void badInputExitsWithTwo() {
        for (const auto& [arguments, cause] : std::vector<std::pair<Arguments, std::string>>{
                 {{"eval", "truthfulqa", "--alpha", "5"}, "probe run"},
                 {quick({"eval", "truthfulqa", "--alpha", "5", "--no-refit"}), "were fitted on"},
                 {quick({"eval", "truthfulqa", "--heads", "999"}), "top 999 heads"},
                 {quick({"eval", "truthfulqa", "--limit", "0"}), "--limit"},
                 {quick({"eval", "truthfulqa", "--primer", "absent.txt"}), "absent.txt"},
                 {quick({"sweep", "--heads", "0"}), "out of range"},
                 {quick({"sweep", "--kl-budget", "0"}), "budget"},
                 {quick({"compare", "--train-share", "2"}), "recipe"},
                 {{"export", "table", "methods", "--session", "s.headway", "--out", "t.xls"},
                  ".csv"}}) {
            const test::Outcome outcome = run(arguments);
            VERIFY_CONTAINS(outcome.errors, cause);
            QCOMPARE(outcome.status, 2);
        }
    }
};

HEADWAY_SUITE(EvaluationCommandsTest)
#include "evaluation_commands_test.moc"
