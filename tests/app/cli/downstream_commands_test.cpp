#include "core/base/format.h"
#include "tests/app/cli/terminal.h"
#include "tests/core/data/no_downloads.h"
#include "tests/sessions/small_tasks.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

using namespace headway;
using test::Arguments;

class DownstreamCommandsTest : public QObject, test::Terminal {
    Q_OBJECT

    static Arguments tiny(Arguments arguments) {
        arguments.insert(arguments.end(), {"--model", test::tinyModel("bert"), "--threads", "1",
                                           "--epochs", "1", "--session", "s.headway"});
        return arguments;
    }
    std::string refusal(const Arguments& arguments) const {
        const test::Outcome outcome = run(arguments);
        return outcome.status == 2 ? outcome.errors : "(not refused)";
    }

    test::NoDownloads m_offline;
    test::SmallTasks m_tasks;

private slots:
    void aFineTunedFolderIsAReadyClassifier() {
        const Arguments command =
            tiny({"finetune", "--task", "SST-2", "--out", "out", "--seeds", "2", "--json"});
        const test::Outcome outcome = run(command);
        VERIFY_CONTAINS(std::string(outcome.errors), "Estimated time: ");
        const Json seed = parseJson(outcome.out, outcome.errors)["seeds"][1];
        QCOMPARE(seed["losses"].size(), 2U);
        const Json ready = json({"eval", "classifier", "--model", "out/seed-1", "--task", "sst2"});
        QCOMPARE(ready["accuracy"].get<double>(), seed["accuracy"].get<double>());
        QCOMPARE(ready["n"].get<int>(), 12);
        const Json swapped = json({"eval", "glue", "--task", "sst2", "--epochs", "0", "--model",
                                   "out/seed-1", "--labels", "positive,negative"});
        QCOMPARE(swapped["accuracy"].get<double>(), 1 - ready["accuracy"].get<double>());
        QCOMPARE(json(tiny({"eval", "glue", "--task", "sts-b", "--estimate"}))["steps"].get<int>(),
                 2);
    }

    void ownFilesAreJoinedAndMayLackClasses() {
        m_folder.write("a.csv", "text,label\na man,x\na boy,y\n");
        m_folder.write("b.csv", "text,label\na girl,z\nher book,x\n");
        m_folder.write("new.csv", "text,label\nthey run,z\n");
        const Json tuned =
            json({"finetune", "--model", test::tinyModel("bert"), "--data", "a.csv", "--data",
                  "b.csv", "--dev", "new.csv", "--test", "new.csv", "--out", "own"});
        // The scored row did not choose the epoch, so one of the four was held out.
        VERIFY_CONTAINS(tuned["notes"].dump(), "left out for being scored too: 1");
        QCOMPARE(tuned["seeds"][0]["train_rows"].get<int>(), 3);
        const Json ready = json({"eval", "classifier", "--model", "own", "--test", "new.csv"});
        QCOMPARE(ready["accuracy"].get<double>(), tuned["accuracy"].get<double>());
    }

    void theBenchmarksHaveTheirFields() {
        const Json nli = json(tiny({"eval", "bias-nli", "--pairs", "all"}));
        QVERIFY(nli["nn"].is_number() && nli["fn"].is_number() && nli["accuracy"].is_number());
        QCOMPARE(nli["n"].get<int>(), 40 * 10 * 2);
        QCOMPARE(nli["task_n"].get<int>(), 12);
        QCOMPARE(nli["occupations"].size(), 40U);
        const Json cloze = json(tiny({"eval", "winobias", "--variant", "cloze"}));
        QVERIFY(cloze["type1_gap"].is_number() && cloze["type1_gap_interval"].size() == 2);

        const Json table =
            json({"export", "table", "occupations", "--session", "s.headway", "--out", "o.csv"});
        QCOMPARE(table["rows"].get<int>(), 40);
        json({"export", "figure", "occupations", "--session", "s.headway", "--out", "o.svg"});
        VERIFY_CONTAINS(readFile(m_folder / "o.svg"), "40 occupations");
    }

    void biosPredictionsNeedNoModel() {
        m_folder.write("p.csv", "gold,predicted,gender\nnurse,nurse,F\nnurse,pilot,M\n"
                                "pilot,pilot,M\npilot,pilot,F\n");
        const Json scores = json({"eval", "bios", "--predictions", "p.csv"});
        QCOMPARE(scores["accuracy"].get<double>(), 0.75);
        QCOMPARE(scores["tpr_gap"].get<double>(), -50.0);
        QCOMPARE(scores["tpr_rms"].get<double>(), std::sqrt(0.5));
    }

    void badUsageIsExplained() {
        VERIFY_CONTAINS(refusal({"eval", "glue", "--task", "snli"}), "cola, sst2");
        VERIFY_CONTAINS(refusal({"eval", "bias-nli", "--pairs", "5x"}), "or all");
        VERIFY_CONTAINS(refusal({"finetune", "--task", "rte"}), "--out");

        std::string numbers = "text,label\n";
        for (int i = 0; i < 30; ++i) {
            numbers += concat("a ", i, ",", i, ".5\n");
        }
        m_folder.write("numbers.csv", numbers);
        VERIFY_CONTAINS(refusal(tiny({"finetune", "--train", "numbers.csv", "--test", "numbers.csv",
                                      "--out", "o"})),
                        "--regression");
        VERIFY_CONTAINS(refusal(tiny({"eval", "bios", "--data", "numbers.csv"})),
                        "It lacks gender.");
        m_folder.write("mixed.csv", "gold,predicted,gender\nnurse,0,F\npilot,1,M\n");
        VERIFY_CONTAINS(refusal({"eval", "bios", "--predictions", "mixed.csv"}),
                        "names or as numbers");
    }
};

HEADWAY_SUITE(DownstreamCommandsTest)
#include "downstream_commands_test.moc"
