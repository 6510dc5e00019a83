#include "tests/app/cli/terminal.h"
#include "tests/support/checks.h"
#include "tests/support/dev_items.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <csignal>

using namespace headway;
using test::Arguments;

class MabelCommandsTest : public QObject, test::Terminal {
    Q_OBJECT

    static Arguments training(const Arguments& more) {
        Arguments arguments{"mabel",     "train", "--model", test::tinyModel("bert"),
                            "--threads", "1",     "--batch", "4"};
        arguments.insert(arguments.end(), more.begin(), more.end());
        return arguments;
    }

    test::SmallDevSplit m_dev;

private slots:
    void augmentSwapsTextsAndPairs() {
        const Json text = json({"mabel", "augment", "--text", "Él saw his car."});
        QVERIFY(text["text"] == "Él saw her car.");
        QVERIFY(text["replacements"][0]["from"] == "his" && text["replacements"][0]["start"] == 8);
        m_folder.write("words.txt", "doe,buck\n");
        QCOMPARE(run({"mabel", "augment", "--words", "words.txt", "--text", "his doe"}).out,
                 "his buck\n");

        const Json written = json({"mabel", "augment", "--out", "pairs.csv"});
        QVERIFY(written["rows"] == 250 && written["examples"].size() == 10);
        QVERIFY(json({"mabel", "augment", "--data", "pairs.csv"})["fingerprint"] ==
                written["fingerprint"]);
        QCOMPARE(run({"mabel", "augment", "--data", "pairs.csv", "--out", "pairs.csv"}).status, 2);
        QCOMPARE(run({"mabel", "augment", "--data", ".", "--out", "pairs.csv"}).status, 2);
        const test::ScopedVariable home("HOME", m_folder.path().string());
        QCOMPARE(run({"mabel", "augment", "--data=~/pairs.csv", "--out=~/pairs.csv"}).status, 2);
        VERIFY_CONTAINS(
            run({"mabel", "augment", "--data", "pairs.csv", "--positives", "neutral"}).errors,
            "pairs with no label");
    }

    void augmentReadsLoneSentencesRteAndJsonWords() {
        m_folder.write("lines.txt", "A man runs, and he is fast.\r\n\r\nA girl sits, reading.\r\n");
        VERIFY_CONTAINS(run({"mabel", "augment", "--data", "lines.txt"}).errors, "not pairs");
        const Json lone =
            json({"mabel", "augment", "--data", "lines.txt", "--positives", "dropout"});
        QVERIFY(lone["rows"] == 2 && lone["notes"].empty());
        QVERIFY(lone["examples"][0]["hypothesis"]["text"] == "A woman runs, and she is fast.");
        m_folder.write("commas.txt",
                       "A man runs fast.,A man runs.\nA girl sits down.,A girl sits.\n");
        QVERIFY(json({"mabel", "augment", "--data", "commas.txt"})["rows"] == 2);

        m_folder.write("rte.csv", "sentence1,sentence2,label\nHe ran.,He moved.,entailment\nHe "
                                  "ran.,He won.,not_entailment\n");
        QVERIFY(json({"mabel", "augment", "--data", "rte.csv"})["rows"] == 1);
        m_folder.write("words.json", "[[\"doe\", \"buck\"],\n [\"Mary\", \"John\"]]");
        QCOMPARE(run({"mabel", "augment", "--words", "words.json", "--text", "Mary's doe"}).out,
                 "John's buck\n");
    }

    void theLastScoresAreThoseOfTheFolder() {
        const Json trained = json(training({"--out", "m", "--max-steps", "4", "--learning-rate",
                                            "0.03", "--session", "s.headway"}));
        QVERIFY(trained["steps"] == 4 && trained["scores"].size() == 5);
        const Json scored = json({"eval", "stereoset", "--model", "m", "--data", "stereoset-dev"});
        QVERIFY(trained["scores"][4]["icat"] == scored["icat"]);
        QVERIFY(trained["scores"][0]["icat"] != scored["icat"]);

        // The session's encoder is the default.
        VERIFY_CONTAINS(
            run({"eval", "stereoset", "--session", "s.headway", "--data", "stereoset-dev"}).errors,
            "not the model that run 1 trained");
        const Json baseline = json({"mabel", "train", "--session", "s.headway", "--out", "simcse",
                                    "--preset", "simcse", "--max-steps", "1", "--no-scores"});
        QVERIFY(baseline["model"] == trained["model"] && baseline["scores"].empty());
        QVERIFY(baseline["losses"][0]["total"] == baseline["losses"][0]["contrastive"]);

        const test::Outcome other = run(training({"--out", "m", "--max-steps", "5"}));
        QCOMPARE(other.status, 2);
        QVERIFY(other.errors.find("max_steps") != std::string::npos);
    }

    void controlCLeavesACheckpoint() {
        const Arguments command = training(
            {"--out", "stopped", "--epochs", "1000", "--no-scores", "--checkpoint-steps", "1"});
        std::string said;
        for (const char* awaited : {"Training", "Resuming after step"}) {
            QProcess process;
            start(process, command);
            process.setReadChannel(QProcess::StandardError);
            for (said.clear(); said.find(awaited) == std::string::npos;
                 said += process.readAll().toStdString()) {
                QVERIFY(process.waitForReadyRead(-1));
            }
            QTRY_VERIFY_WITH_TIMEOUT(
                std::filesystem::exists(m_folder / "stopped/checkpoint.safetensors"), 60'000);
            ::kill(static_cast<pid_t>(process.processId()), SIGINT);
            process.waitForFinished(-1);
            QCOMPARE(process.exitCode(), 130);
            VERIFY_CONTAINS(process.readAll().toStdString(), "The same command resumes");
        }
    }
};

HEADWAY_SUITE(MabelCommandsTest)
#include "mabel_commands_test.moc"
