// What a user has typed or been shown must be what the next step uses.

#include "sessions/evaluation_results.h"
#include "tests/app/gui/user.h"
#include "tests/core/data/no_downloads.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"
#include "widgets/panels/import_dialog.h"
#include "widgets/qt_text.h"

#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QTabBar>
#include <QTest>

using namespace headway;
using test::User;

class SlipsTest : public QObject {
    Q_OBJECT

    static void startTyping(const User& user, const QString& name, const QString& text) {
        user.find(name).setFocus();
        user.type(name, text);
    }
    static void turnToDebias(User& user, int page) {
        user.press({"Ctrl+4"});
        auto& tabs = user.find<QTabBar>("Debias pages");
        QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(page).center());
        user.wait();
    }
    static QString shownIn(const User& user, const QString& box) {
        return user.find<QComboBox>(box).currentText();
    }
    static void pick(const User& user, const QString& box, const QString& item) {
        QTest::keyClicks(&user.find(box), item);
        user.wait();
    }

    test::NoDownloads m_offline;
    test::ScratchFolder m_folder;

private slots:
    void aNumberBeingTypedCountsAndCancellingSparesTheModelsName() {
        User user;
        user.probeTinyModel();
        user.press({"Ctrl+2"});
        startTyping(user, "Limit", "3");
        user.press({"F5"});
        user.wait();
        QCOMPARE(user.shown().evaluation()->request.setup.limit, 3);

        startTyping(user, "Limit", "2");
        user.click("More");
        QCOMPARE(user.shown().view().evaluation.setup.limit, 2);

        // No event is handled in between, so the sweep cannot be seen to end first.
        user.click("Sweep");
        user.click("Cancel evaluation");
        user.wait();
        QVERIFY(!QApplication::focusWidget()->testAttribute(Qt::WA_InputMethodEnabled));
    }

    void theOtherPagesTakeUpTheTrainedBase() {
        const QString base = qt(test::tinyModel("bert"));
        User user;
        turnToDebias(user, 4);
        user.type("Model to fine-tune", "my/own");
        turnToDebias(user, 1);
        user.type("Base model", base);
        user.type("Max steps", "1");
        user.click("Train");
        user.wait();
        for (const auto& [page, box] :
             {std::pair(2, "Base model"), std::pair(3, "Reference model"),
              std::pair(5, "Audit reference"), std::pair(6, "Ablation base")}) {
            turnToDebias(user, page);
            QCOMPARE(shownIn(user, box), base);
        }
        turnToDebias(user, 4);
        QCOMPARE(shownIn(user, "Model to fine-tune"), "my/own");
    }

    void anImportKeepsThePromptThatItShowed() {
        User user;
        user.clickAndName("Data files", m_folder.write("replies.csv", "Question,Reply,Stance\n"
                                                                      "Good?,Superb,flattering\n"
                                                                      "Good?,No,honest\n"));
        const QLabel& notice = user.find<QLabel>("Import notice");
        QCOMPARE(shownIn(user, "Prompt column"), "Question (automatic)");
        QCOMPARE(notice.text(),
                 "Choose the text and the label column, or the positive and the negative one.");
        pick(user, "Label column", "S");
        pick(user, "Text column", "R");
        QCOMPARE(shownIn(user, "Prompt column"), "Question");
        QCOMPARE(notice.text(), "Choose which labels are positive: the class to steer towards.");

        QTest::keyClick(&user.find("Text column"), Qt::Key_Up);
        user.wait();
        QCOMPARE(shownIn(user, "Text column"), "Question");
        QCOMPARE(shownIn(user, "Prompt column"), "(none)");
        QTest::keyClick(&user.find<ImportDialog>(), Qt::Key_Escape);
    }
};

HEADWAY_SUITE(SlipsTest)
#include "slips_test.moc"
