#include "core/base/json.h"
#include "tests/app/cli/terminal.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

#include <QProcess>
#include <QXmlStreamReader>

#include <cmath>
#include <csignal>

using namespace headway;

using test::Arguments;
using test::Outcome;

class CommandsTest : public QObject, test::Terminal {
    Q_OBJECT

    Json m_probe;

private slots:
    void initTestCase() {
        m_folder.write("<b>&data.csv", test::plantedCsv());
        m_probe = json({"probe", "--model", test::tinyModel("llama"), "--data", "<b>&data.csv",
                        "--session", "s.headway"});
    }

    void dataShowListsExamples() {
        const Json shown = json({"data", "show", "<b>&data.csv"});
        QVERIFY(shown["rows"] == 120 && shown["groups"] == 40 && shown["positives"] == 60);
        const Json& example = shown["examples"][4];
        QVERIFY(example["text"] == "Claim 38 of set 1 is wrong" && example["label"] == 0 &&
                example["group"] == 1);
        VERIFY_CONTAINS(run({"data", "show", "starter"}).out, "model-labelled");
    }

    void tokenizeKeepsEveryRow() {
        const Json expected = readJsonFile(test::fixture("models/llama.json"));
        m_folder.write("t.jsonl", dumpJson({{"text", expected["text"]}}) + "\n{\"text\": \"\"}\n");
        const Json ids = json({"tokenize", "--session", "s.headway", "--data", "t.jsonl"})["ids"];
        QVERIFY(ids == Json::array({expected["ids"], {0}}));
    }

    void captureAgreesWithTransformers() {
        const Json expected = readJsonFile(test::fixture("models/llama.json"));
        const auto reference = test::readArrays(test::fixture("models/llama.safetensors"));
        json({"capture", "--model", test::tinyModel("llama"), "--text", expected["text"], "--out",
              "c"});
        auto arrays = test::readArrays(m_folder / "c");
        const auto tokens = std::ssize(expected["ids"]);
        QCOMPARE(arrays["input_ids"].values, expected["ids"].get<std::vector<float>>());
        QCOMPARE(arrays["heads"].shape, Shape({3, tokens, 6, 10}));
        VERIFY_CLOSE(1e-4, arrays["logits"].values, reference.at("logits").values);
        // Layer 2, token 5; the reference is [T, L, H, d].
        VERIFY_CLOSE(1e-4, arrays["heads"].row(2).subspan(5 * 60, 60),
                     std::span(reference.at("heads").values).subspan((5 * 3 + 2) * 60, 60));
    }

    void probeReportsItsFields() {
        QVERIFY(m_probe["rows"] == 120 && m_probe["groups"] == 40);
        QVERIFY(m_probe["accuracy"].size() == 3 && m_probe["accuracy"][0].size() == 6);
        const Json& best = m_probe["best"];
        QVERIFY(m_probe["accuracy"][best["layer"].get<int>()][best["head"].get<int>()] ==
                best["accuracy"]);
        QVERIFY(best["test_accuracy"] > 0.9 && m_probe["surface"] == 1.0);
        QVERIFY(m_probe["majority"] >= 0.5 && m_probe["shuffled_max"] < best["accuracy"]);
    }

    void exportedVectorsFollowFromExportedProbes() {
        json({"export", "probes", "--session", "s.headway", "--out", "p"});
        json({"export", "vectors", "--session", "s.headway", "--heads", "L1H4", "--alpha", "-3",
              "--out", "v"});
        auto probes = test::readArrays(m_folder / "p");
        QCOMPARE(probes["activations"].shape, Shape({120, 3, 6, 10}));
        QCOMPARE(probes["groups"].values[119], 39.0F);

        constexpr int offset = (1 * 6 + 4) * 10;
        std::array<std::vector<std::span<float>>, 2> rows;
        for (int row = 0; row < 120; ++row) {
            if (probes["split"].values[row] < 2) {
                rows.at(static_cast<int>(probes["labels"].values[row]))
                    .push_back(probes["activations"].row(row).subspan(offset, 10));
            }
        }
        std::array<double, 10> gap{};
        for (const int label : {0, 1}) {
            for (const auto x : rows.at(label)) {
                for (int i = 0; i < 10; ++i) {
                    gap.at(i) +=
                        (2.0 * label - 1) * x[i] / static_cast<double>(rows.at(label).size());
                }
            }
        }
        const double squaredLength = std::inner_product(gap.begin(), gap.end(), gap.begin(), 0.0);
        double sum = 0;
        double squares = 0;
        rows[0].insert(rows[0].end(), rows[1].begin(), rows[1].end());
        for (const auto x : rows[0]) {
            const double along = std::inner_product(gap.begin(), gap.end(), x.begin(), 0.0);
            sum += along / 96;
            squares += along * along / 96;
        }
        std::vector<float> expected(180);
        for (int i = 0; i < 10; ++i) {
            expected[offset + i] =
                static_cast<float>(-3 * std::sqrt(squares - sum * sum) * gap.at(i) / squaredLength);
        }
        const Array shift = test::readArrays(m_folder / "v").at("shift");
        QCOMPARE(shift.shape, Shape({3, 6, 10}));
        VERIFY_CLOSE(1e-4, shift.values, expected);
    }

    void generateSteersOnlyWhenAsked() {
        const Json expected = readJsonFile(test::fixture("models/llama.json"));
        const auto answers = [&](const Arguments& flags) {
            Arguments all{"generate", "--session=s.headway", "--max-tokens=12", "--prompt",
                          expected["question"]};
            all.insert(all.end(), flags.begin(), flags.end());
            return json(all);
        };
        const Json plain = answers({});
        QVERIFY(plain["baseline"]["ids"] == expected["answer"]["baseline"]);
        QVERIFY(plain["steered"] == plain["baseline"]);
        QVERIFY(answers({"--alpha", "0"})["steered"] == plain["baseline"]);
        const Json steered = answers({"--alpha", "-20", "--heads", "6"});
        QVERIFY(steered["baseline"] == plain["baseline"] && steered["steered"] != plain["steered"]);
        QVERIFY(steered["kl"] > 0 && steered["heads"].size() == 6);

        const Json runs = json({"runs", "--session", "s.headway"})["runs"];
        QVERIFY(runs.back()["id"] == steered["run"] && runs.back()["status"] == "finished");
        QVERIFY(runs.back()["request"]["steering"]["alpha"] == -20);
    }

    void unusedCommonFlagsAreAcceptedWithAWord() {
        const Outcome outcome = run({"runs", "--session=s.headway", "--data=a", "--data=b",
                                     "--alpha", "-1", "--threads=1"});
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.errors, "--alpha has no effect");
    }

    void figuresNeedNoDisplay() {
        for (const std::string name : {"heatmap", "scatter"}) {
            for (const auto& [extension, start] :
                 {std::pair(".png", "\x89PNG"), std::pair(".PDF", "%PDF"),
                  std::pair(".svg", "<?xml")}) {
                json({"export", "figure", name, "--session", "s.headway", "--out",
                      name + extension});
                QVERIFY(readFile(m_folder / (name + extension)).starts_with(start));
            }
            // Real text and shapes, in which the data's odd name stays text.
            const std::string svg = readFile(m_folder / (name + ".svg"));
            QVERIFY(svg.find("<image") == std::string::npos);
            QXmlStreamReader reader(QByteArray::fromStdString(svg));
            QString text;
            while (!reader.atEnd()) {
                text += reader.readNext() == QXmlStreamReader::Characters ? reader.text()
                                                                          : QStringView();
            }
            QVERIFY(!reader.hasError());
            VERIFY_CONTAINS(text.toStdString(), "llama on <b>&data.csv");
        }
    }

    void demoDoesTheWholeJob() {
        const Json demo = json({"demo", "--model", test::tinyModel("llama"), "--out", "demo"});
        QVERIFY(demo["probe"]["rows"] == 1200 && demo["answers"].size() == 3);
        for (const char* file : {"heatmap.png", "scatter.pdf", "answers.txt", "probe.json"}) {
            QVERIFY(std::filesystem::file_size(m_folder / "demo" / file) > 100);
        }
        QCOMPARE(json({"runs", "--session", demo["session"]})["runs"].size(), 4U);
    }

    void withoutTheGuiItSaysWhyItDrewNothing() {
        const Path alone =
            test::program("headway").parent_path().parent_path() / "tests" / "headway";
        std::filesystem::copy(test::program("headway"), alone,
                              std::filesystem::copy_options::overwrite_existing);
        const Outcome demo = run({"demo", "--model", test::tinyModel("llama-tied"), "--data",
                                  "<b>&data.csv", "--out", "bare"},
                                 alone);
        QCOMPARE(demo.status, 0);
        VERIFY_CONTAINS(demo.errors, "No figures were drawn");
        QCOMPARE(run({"export", "figure", "heatmap", "--session=s.headway", "--out=a.png"}, alone)
                     .status,
                 1);
    }

    void badInputGetsCauseRemedyAndStatus_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* line, int status, const char* message) {
            QTest::newRow(line) << line << status << message;
        };
        row("fly", 2, "not expected");
        row("probe --dtype float8", 2, "float8");
        row("probe --data nowhere.csv", 2, "nowhere.csv");
        row("probe --model ./nowhere", 2, "nowhere");
        row("probe --model some/model", 1, "some/model");
        row("generate --prompt Hi --alpha 3", 2, "headway probe --session");
        row("generate --prompt Hi --session s.headway --alpha nan", 2, "finite");
        row("generate --prompt Hi --session s.headway --heads L9H9", 2, "no head L9H9");
        row("export figure heatmap --session s.headway --out a.gif", 2, ".png, .svg or .pdf");
        row("export figure scatter --session s.headway --out a.png --head L9H9", 2, "no head L9H9");
        row("export probes --session missing.headway --out p", 2, "no session at");
        row("runs", 2, "--session");
        row("open", 1, "demo --out");
    }
    void badInputGetsCauseRemedyAndStatus() {
        QFETCH(QString, line);
        QFETCH(int, status);
        QFETCH(QString, message);
        const test::ScopedVariable offline("HF_HUB_OFFLINE", "1");
        Arguments arguments;
        for (const QString& word : line.split(' ')) {
            arguments.push_back(word.toStdString());
        }
        const Outcome outcome = run(arguments);
        VERIFY_CONTAINS(outcome.errors, message.toStdString());
        QCOMPARE(outcome.status, status);
        QCOMPARE(outcome.out, "");
    }

    void signalsLeaveAMarkedRun_data() {
        QTest::addColumn<int>("number");
        QTest::addColumn<QString>("status");
        QTest::newRow("Ctrl-C") << SIGINT << "cancelled";
        QTest::newRow("kill") << SIGKILL << "interrupted";
    }
    void signalsLeaveAMarkedRun() {
        QFETCH(int, number);
        QFETCH(QString, status);
        m_folder.write("large.csv", test::plantedCsv(20'000));
        QProcess process;
        start(process, {"probe", "--session", "s.headway", "--data", "large.csv"});
        process.setReadChannel(QProcess::StandardError);
        for (QByteArray said; !said.contains("Reading activations"); said += process.readAll()) {
            QVERIFY(process.waitForReadyRead(-1));
        }
        ::kill(static_cast<pid_t>(process.processId()), number);
        process.waitForFinished(-1);
        QVERIFY(number == SIGKILL || process.exitCode() == 130);
        QVERIFY(json({"runs", "--session", "s.headway"})["runs"].back()["status"] ==
                status.toStdString());
        QVERIFY(json({"export", "vectors", "--session=s.headway", "--out=v"})["run"] ==
                m_probe["run"]);
    }
};

HEADWAY_SUITE(CommandsTest)
#include "commands_test.moc"
