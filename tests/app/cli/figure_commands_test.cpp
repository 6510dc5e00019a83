#include "core/base/format.h"
#include "tests/app/cli/terminal.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

using namespace headway;
using test::Arguments;

class FigureCommandsTest : public QObject, test::Terminal {
    Q_OBJECT

    Json m_first;
    /// With no headway-gui beside it.
    const Path m_alone = test::program("headway").parent_path().parent_path() / "tests" / "no-gui";

    static Arguments words(const QString& line) {
        Arguments arguments;
        for (const QString& word : line.split(' ')) {
            arguments.push_back(word.toStdString());
        }
        return arguments;
    }

    QList<QStringList> rowsOf(const std::string& file) const {
        QList<QStringList> rows;
        for (const QString& line :
             QString::fromStdString(readFile(m_folder / file)).split("\r\n", Qt::SkipEmptyParts)) {
            rows.append(line.split(','));
        }
        return rows;
    }

private slots:
    void initTestCase() {
        m_folder.write(
            "50%_<i>.csv",
            QString::fromStdString(test::plantedCsv()).replace("Claim", "=Claim").toStdString());
        m_first = json({"probe", "--model", test::tinyModel("llama"), "--data", "50%_<i>.csv",
                        "--seed", "7", "--session", "s.headway"});
        m_folder.write("other.csv", test::plantedCsv(30));
        json(words("probe --data other.csv --session s.headway"));
        std::filesystem::copy(test::fixture("sessions/format2.headway"), m_folder / "old.headway");
        std::filesystem::copy(test::program("headway"), m_alone,
                              std::filesystem::copy_options::overwrite_existing);
    }

    void theCsvAndTheCaptionNeedNoGui() {
        const test::Outcome outcome =
            run(words("export figure heatmap --session s.headway --run 1 --heads 2 --out h.csv "
                      "--caption h.tex --json"),
                m_alone);
        const Json result = parseJson(outcome.out, outcome.errors);
        QVERIFY(result["run"] == 1);
        VERIFY_CONTAINS(result["caption"].get<std::string>(),
                        concat("llama on 50%_<i>.csv. Select split, n = ",
                               m_first["select_rows"].get<int>(), " of 120 rows; seed 7."));
        QCOMPARE(readFile(m_folder / "h.tex"), result["caption_latex"].get<std::string>() + "\n");
        VERIFY_CONTAINS(readFile(m_folder / "h.tex"),
                        "on 50\\%\\_\\textless{}i\\textgreater{}.csv");

        const QList<QStringList> rows = rowsOf("h.csv");
        QCOMPARE(std::size_t(rows.size()),
                 1 + m_first["accuracy"].size() * m_first["accuracy"][0].size());
        for (const QStringList& row : rows.mid(1)) {
            QVERIFY(row[3].toDouble() ==
                    m_first["accuracy"][row[0].toInt()][row[1].toInt()].get<double>());
            QCOMPARE(row[rows[0].indexOf("outlined")] == "1", row[2].toInt() <= 2);
        }
    }

    void theScattersRowsAreHeldOutAndHoldNoFormula() {
        json(words("export figure scatter --session s.headway --run 1 --out p.csv"));
        const QList<QStringList> rows = rowsOf("p.csv").mid(1);
        QCOMPARE(rows.size(), m_first["select_rows"].get<int>() + m_first["test_rows"].get<int>());
        for (const QStringList& row : rows) {
            QVERIFY(row[4] != "train" && row[5].startsWith("'=Claim"));
        }
    }

    void aPapersFigureHasItsWidthAndNoCaption() {
        const QString figure = "export figure heatmap --session s.headway --out h.svg";
        QVERIFY(json(words(figure + " --width 8,9cm"))["run"] == 2);
        VERIFY_CONTAINS(readFile(m_folder / "h.svg"), "<svg width=\"88.9mm\"");
        QVERIFY(readFile(m_folder / "h.svg").find("Select split") == std::string::npos);
        json(words(figure + " --width two-columns --titled --run 1"));
        VERIFY_CONTAINS(readFile(m_folder / "h.svg"), "seed 7");
    }

    void aSweepIsNamedByItselfOrItsProbes() {
        for (const QString id : {"1", "3"}) {
            const Json result = json(
                words("export figure sweep --session old.headway --caption c.txt --run " + id));
            QVERIFY(result["run"] == 1 && result["sweep"] == 3);
            VERIFY_CONTAINS(readFile(m_folder / "c.txt"), "select questions, n = 8");
        }
    }

    void theReportHasFiguresOrSaysWhyNot() {
        const Json result = json(words("export report --session old.headway --out r.html"));
        QVERIFY(result["runs"] == 5 && result["figures"] == 3);
        QCOMPARE(QString::fromStdString(readFile(m_folder / "r.html")).count("<svg "), 3);

        const test::Outcome bare =
            run(words("export report --session old.headway --out r.html"), m_alone);
        QCOMPARE(bare.status, 0);
        VERIFY_CONTAINS(bare.errors, "No figures were drawn");
        VERIFY_CONTAINS(readFile(m_folder / "r.html"), "has no GUI");
    }

    void badInputIsRefusedAndNothingIsWritten() {
        std::filesystem::create_symlink("s.headway", m_folder / "link.html");
        const std::string data = readFile(m_folder / "other.csv");
        for (const auto& [line, cause] : std::vector<std::pair<QString, std::string>>{
                 {"figure heatmap --out x.pdf --width 85", "with its unit"},
                 {"figure heatmap --out x.pdf --width 20mm", "from 70 mm"},
                 {"figure heatmap --out x.pdf --caption x.doc", ".txt or .tex"},
                 {"figure heatmap --out x.pdf --run 9", "no finished probe run 9"},
                 {"figure sweep --out x.pdf --run 1", "Run 1 has no sweep"},
                 {"figure scatter --out other.csv", "is what run 2 read"},
                 {"report --out link.html", "the session itself"},
                 {"report --out x.pdf", "End it in .html"}}) {
            const test::Outcome outcome = run(words("export " + line + " --session s.headway"));
            VERIFY_CONTAINS(outcome.errors, cause);
            QCOMPARE(outcome.status, 2);
        }
        QVERIFY(!std::filesystem::exists(m_folder / "x.pdf") &&
                readFile(m_folder / "other.csv") == data);
    }
};

HEADWAY_SUITE(FigureCommandsTest)
#include "figure_commands_test.moc"
