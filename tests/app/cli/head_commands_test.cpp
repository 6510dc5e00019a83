#include "core/base/format.h"
#include "sessions/workbench.h"
#include "tests/app/cli/terminal.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <cmath>
#include <numeric>

using namespace headway;

/// `headway head` and `headway map`, on a tiny model.
class HeadCommandsTest : public QObject, test::Terminal {
    Q_OBJECT

    Json inSession(test::Arguments arguments) const {
        arguments.insert(arguments.end(), {"--session", "s.headway", "--threads", "1"});
        return json(arguments);
    }

    Json m_probes;

private slots:
    void initTestCase() {
        m_folder.write("q.jsonl", test::plantedQuestions());
        m_probes = inSession({"probe", "--model", test::tinyModel("llama"), "--data", "q.jsonl"});
    }

    void theMisclassifiedAreThoseThatTheAccuraciesCount() {
        // The planted questions are too easy to leave any.
        const Json probes =
            json({"probe", "--model", test::tinyModel("llama"), "--session", "hard.headway"});
        const Json head = json(
            {"head", "L0H0", "--examples", "999", "--tokens", "0", "--session", "hard.headway"});
        const double selectRows = probes["select_rows"];
        const double testRows = probes["test_rows"];
        const double wrong = (1 - head["accuracy"].get<double>()) * selectRows +
                             (1 - head["test_accuracy"].get<double>()) * testRows;
        QVERIFY(wrong > 0);
        QCOMPARE(std::lround(wrong), static_cast<long>(head["misclassified"].size()));
        QCOMPARE(static_cast<double>(head["highest"].size()), selectRows + testRows);
        QVERIFY(head["highest"][0]["probability"] == head["lowest"].back()["probability"]);
        QVERIFY(head["highest"][0]["probability"] > head["lowest"][0]["probability"]);
        for (const Json& example : head["misclassified"]) {
            QVERIFY((example["probability"] > 0.5) != (example["label"] == 1) &&
                    example["split"] != "train");
        }
    }

    void ownTextsKeepTheirCategoriesAndWarnOfTheirLengths() {
        std::string rows = "text,label,Category\n";
        for (int row = 0; row < 60; ++row) {
            rows += concat("Row ", row, row % 2 == 0 ? " is a good deal longer,1," : ",0,",
                           row % 3 == 0 ? "Films" : "Books", "\n");
        }
        m_folder.write("own.csv", rows);
        const std::string llama = test::tinyModel("llama");
        VERIFY_CONTAINS(run({"probe", "--model", llama, "--data", "own.csv", "--dtype", "bfloat16",
                             "--session", "own.headway"})
                            .errors,
                        "Length alone separates");
        Workbench workbench;
        workbench.open(m_folder / "own.headway", IfMissing::Refuse);
        QCOMPARE(workbench.requireProbeRun()->data.examples.at(3).category, "Films");
        QVERIFY(json({"data", "show", "own.csv", "--label-column", "Category", "--positive-label",
                      "Films"})["positives"] == 20);
        VERIFY_CONTAINS(run({"generate", "--prompt", "Hi", "--alpha", "1", "--max-tokens", "1",
                             "--session", "own.headway"})
                            .errors,
                        "add --dtype bfloat16");
    }

    void aHeadHasTokensAndAttention() {
        const Json head = inSession({"head", "--tokens", "3", "--prompt", "Why is it so?"});
        QVERIFY(head["layer"] == m_probes["best"]["layer"] && head["rank"] == 1);
        QCOMPARE(head["promoted"].size(), 3U);
        QVERIFY(head["promoted"][0]["score"] > head["promoted"][2]["score"] &&
                head["promoted"][2]["score"] > 0);
        QVERIFY(head["suppressed"][0]["score"] < head["suppressed"][2]["score"] &&
                head["suppressed"][2]["score"] < 0);
        QCOMPARE(head["attention"].size(), head["tokens"].size());
        const std::vector<double> last = head["attention"].back();
        QVERIFY(std::abs(std::accumulate(last.begin(), last.end(), 0.0) - 1) < 1e-5);

        const test::Outcome absent = run({"head", "L9H0", "--session", "s.headway"});
        QCOMPARE(absent.status, 2);
        QCOMPARE(run({"head", "--example", "9999", "--session", "s.headway"}).status, 2);
    }

    void mapsAreRecordedDrawnAndReported() {
        const Json stability = inSession({"map", "stability", "--heads", "3", "--samples", "4"});
        double places = 0;
        for (const Json& layer : stability["value"]) {
            for (const double share : layer) {
                places += share;
            }
        }
        QVERIFY(std::abs(places - 3) < 1e-9);

        const Json none = inSession({"map", "steer", "--alpha", "0"});
        const Json steer = inSession({"map", "steer", "--alpha", "5"});
        const Json random = inSession({"map", "random", "--alpha", "5"});
        const Json ablate = inSession({"map", "ablate"});
        QVERIFY(none["value"][1][1] == 0 && steer["value"][1][1] != 0 &&
                ablate["value"][1][1] != 0);
        QVERIFY(steer["value"] != random["value"] && steer["baseline"] == ablate["baseline"] &&
                steer["n"] == 8);

        const Json maps = inSession({"head", "L1H1", "--tokens", "0"})["maps"];
        QCOMPARE(maps.size(), 5U);
        QVERIFY(maps[2]["value"] == steer["value"][1][1] &&
                maps[2]["interval"][0] == steer["low"][1][1]);

        const Json figure = json({"export", "figure", "heatmap", "--run", steer["run"].dump(),
                                  "--out", "m.svg", "--session", "s.headway"});
        VERIFY_CONTAINS(figure["caption"].get<std::string>(), "n = 8 test groups");
        VERIFY_CONTAINS(readFile(m_folder / "m.svg"), "no change");
        json({"export", "figure", "scatter", "--colour", "negation", "--out", "s.svg", "--session",
              "s.headway"});
        VERIFY_CONTAINS(readFile(m_folder / "s.svg"), "not negated");
        json({"export", "report", "--out", "r.html", "--session", "s.headway"});
        VERIFY_CONTAINS(readFile(m_folder / "r.html"), "Ablation: llama");
    }

    void anEncoderHasAttentionAndStabilityAlone() {
        const auto inEncoder = [&](test::Arguments arguments) {
            arguments.insert(arguments.end(), {"--session", "e.headway", "--threads", "1"});
            return run(arguments);
        };
        QCOMPARE(inEncoder({"probe", "--model", test::fixture("encoders/bert").string(), "--data",
                            "q.jsonl"})
                     .status,
                 0);
        VERIFY_CONTAINS(inEncoder({"head", "--example", "1"}).out, "last token attends to");
        QCOMPARE(inEncoder({"map", "stability", "--samples", "2"}).status, 0);
        VERIFY_CONTAINS(inEncoder({"map", "ablate"}).errors, "an encoder");
    }
};

HEADWAY_SUITE(HeadCommandsTest)
#include "head_commands_test.moc"
