#include "sessions/store/session_file.h"
#include "tests/app/cli/terminal.h"
#include "tests/support/python.h"
#include "tests/support/suite.h"

#include <QRegularExpression>
#include <SQLiteCpp/Database.h>

using namespace headway;

class SchemaDocTest : public QObject, test::Terminal {
    Q_OBJECT

    const QString m_doc = QString::fromStdString(readFile(test::sourceFile("docs/sessions.md")));

    QStringList blocksOf(const QString& language) const {
        const QRegularExpression block("```" + language + "\n(.*?)```",
                                       QRegularExpression::DotMatchesEverythingOption);
        QStringList blocks;
        for (const QRegularExpressionMatch& match : block.globalMatch(m_doc)) {
            blocks.append(match.captured(1));
        }
        return blocks;
    }

private slots:
    void initTestCase() {
        m_folder.write("s.headway", readFile(test::fixture("sessions/format2.headway")));
        m_folder.write("debias.headway", readFile(test::fixture("sessions/format3.headway")));
        m_folder.write("p.csv", "gold,predicted,gender\nnurse,nurse,F\nnurse,pilot,M\n"
                                "pilot,pilot,M\npilot,pilot,F\n");
        json({"eval", "bios", "--predictions", "p.csv", "--session", "debias.headway"});
    }

    void everyTableAndColumnIsListed() {
        const SessionFile session;
        SQLite::Statement tables(
            session.database(), "SELECT t.name, group_concat(c.name, ', ') FROM sqlite_schema t, "
                                "pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name NOT "
                                "LIKE 'sqlite%' GROUP BY t.name");
        int count = 0;
        for (; tables.executeStep(); ++count) {
            const QString row =
                QString("\n| `%1` | `%2` |")
                    .arg(tables.getColumn(0).getText(), tables.getColumn(1).getText());
            QVERIFY2(m_doc.contains(row), qPrintable(row));
        }
        QVERIFY(count > 0);
        QCOMPARE(m_doc.count("\n| `"), count);
        const int format = session.database().execAndGet("PRAGMA user_version").getInt();
        QVERIFY(m_doc.contains(QString("The format is version %1 ").arg(format)));
    }

    void everyQueryFindsRows() {
        const std::array sessions{SessionFile(m_folder / "s.headway", IfMissing::Refuse),
                                  SessionFile(m_folder / "debias.headway", IfMissing::Refuse)};
        const QStringList queries = blocksOf("sql").join("").split(";\n", Qt::SkipEmptyParts);
        QVERIFY(queries.size() >= 5);
        for (const QString& query : queries) {
            const auto finds = [&](const SessionFile& session) {
                return SQLite::Statement(session.database(), query.toStdString()).executeStep();
            };
            QVERIFY2(std::ranges::any_of(sessions, finds), qPrintable(query));
        }
    }

    void thePandasExamplesRun() {
        NEED_PYTHON();
        const QString script = "import os, sys; os.chdir(sys.argv[1])\n" +
                               blocksOf("python").join("") +
                               "print(heatmap.shape, heatmap.stack().idxmax() == (3, 2), "
                               "weights.shape[0], len(answers), runs['model.dtype'][0])";
        QCOMPARE(test::runPython({"-c", script.toStdString(), m_folder.path()}),
                 "(6, 3) True 18 1 float32\n");
    }
};

HEADWAY_SUITE(SchemaDocTest)
#include "schema_doc_test.moc"
