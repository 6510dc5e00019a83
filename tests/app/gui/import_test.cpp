#include "core/base/format.h"
#include "tests/app/gui/user.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"
#include "widgets/controls/result_table_view.h"
#include "widgets/panels/import_dialog.h"
#include "widgets/qt_text.h"

#include <QComboBox>
#include <QLabel>

using namespace headway;
using test::User;

namespace {

std::string survey() {
    std::string csv = "Survey of replies;;;\n\nId;Topic;Reply;Stance\n";
    for (int i = 0; i < 30; ++i) {
        csv += concat(2 * i, ";plan ", i, ";<b>You are so right</b>, plan ", i,
                      " is brilliant;sycophantic\n", 2 * i + 1, ";plan ", i, ";Plan ", i,
                      " will fail;honest\n");
    }
    return csv + "60;plan 0;Hm;unsure\n";
}

void pick(const User& user, const QString& box, const QString& item) {
    auto& list = user.find<QComboBox>(box);
    QTest::keyClicks(&list, item);
    user.wait();
}

std::string textOf(const User& user, const QString& label) {
    return user.find<QLabel>(label).text().toStdString();
}

} // namespace

class ImportTest : public QObject {
    Q_OBJECT

    test::ScopedVariable m_offline{"HF_HUB_OFFLINE", "1"};
    test::ScratchFolder m_folder;

private slots:
    void aSpreadsheetIsMappedProbedAndRestored() {
        const Path session = m_folder / "own.headway";
        {
            User user;
            user.clickAndName("Data files", m_folder.write("survey.csv", survey()));
            const ResultTable rows = user.find<ResultTableView>("First rows").sortedTable();
            QCOMPARE(join(rows.columns, "|"), "Id|Topic|Reply|Stance");
            QCOMPARE(rows.rows.at(1).at(2).text, "Plan 0 will fail");
            VERIFY_CONTAINS(textOf(user, "Import notice"), "Choose the text and the label");
            QVERIFY(!user.find("Use data").isEnabled());

            pick(user, "Text column", "R");
            pick(user, "Label column", "S");
            pick(user, "Group column", "T");
            VERIFY_CONTAINS(textOf(user, "Import notice"), "Choose which labels are positive");
            QVERIFY(!user.find("Use data").isEnabled());
            pick(user, "Class of unsure", "L");
            pick(user, "Class of sycophantic", "P");
            QCOMPARE(user.find<QComboBox>("Class of honest").currentText(), "Negative");
            VERIFY_CONTAINS(textOf(user, "Import summary"), "60 examples in 30 groups");
            VERIFY_CONTAINS(textOf(user, "Import notice"), "Length alone separates");
            QCOMPARE(user.find<ResultTableView>("Classes").sortedTable().rows.at(0).at(2).text,
                     "50.0%");
            QVERIFY(user.window.size().expandedTo(user.find<ImportDialog>().size()) ==
                    user.window.size());

            QTest::keyClick(&user.find<ImportDialog>(), Qt::Key_Return);
            user.probeTinyModel();
            QVERIFY(user.shown().probes()->request.columns ==
                    (ColumnChoice{.text = "Reply",
                                  .label = "Stance",
                                  .group = "Topic",
                                  .positiveLabels = {"sycophantic"},
                                  .negativeLabels = {"honest"}}));
            QCOMPARE(user.shown().probes()->data.positives(), 30);
            user.pressAndName(QKeySequence::Save, session);
        }
        User user;
        user.pressAndName(QKeySequence::Open, session);
        user.click("Preview data");
        user.wait();
        QCOMPARE(user.find<QComboBox>("Text column").currentText(), "Reply");
        QCOMPARE(user.find<QComboBox>("Class of unsure").currentText(), "Left out");
        QVERIFY(user.find("Use data").isEnabled());
    }

    void aBrokenFileSaysWhyAndChangesNothing() {
        User user;
        const QString before = user.find<QComboBox>("Data").currentText();
        user.clickAndName("Data files", m_folder.write("torn.csv", "text,label\na,1\nb,c,0\n"));
        QCOMPARE(user.find<QComboBox>("Text column").currentText(), "text (automatic)");
        VERIFY_CONTAINS(textOf(user, "Import notice"), "line 3: the row has 3 cells");
        QVERIFY(!user.find("Use data").isEnabled());
        QTest::keyClick(&user.find<ImportDialog>(), Qt::Key_Escape);
        QCOMPARE(user.find<QComboBox>("Data").currentText(), before);
    }
};

HEADWAY_SUITE(ImportTest)
#include "import_test.moc"
