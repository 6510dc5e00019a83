#include "sessions/store/runs.h"
#include "tests/app/cli/terminal.h"
#include "tests/app/gui/user.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"
#include "widgets/controls/result_table_view.h"
#include "widgets/panels/notice_bar.h"

#include <QAbstractButton>
#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QTreeWidget>

using namespace headway;
using test::User;

namespace {

QTreeWidget& listOf(const User& user) {
    return user.find<QTreeWidget>("Runs");
}

void select(const User& user, RunId id, Qt::KeyboardModifiers held = {}) {
    QTreeWidget& list = listOf(user);
    const QRect row =
        list.visualItemRect(list.findItems(QString::number(id), Qt::MatchExactly).at(0));
    QTest::mouseClick(list.viewport(), Qt::LeftButton, held, {10, row.center().y()});
    user.wait();
}

QString shownIds(const User& user) {
    QStringList ids;
    for (QTreeWidgetItemIterator item(&listOf(user), QTreeWidgetItemIterator::NotHidden); *item;
         ++item) {
        ids.append((*item)->text(0));
    }
    return ids.join(' ');
}

std::vector<RunRecord> stored(const User& user) {
    return listRuns(SessionFile(user.shown().file(), IfMissing::Refuse).database());
}

/// Run 1 probes. Run 2 answers, and run 3 does so again with one more head, at another α.
void probeAndAnswer(User& user) {
    user.probeTinyModel();
    user.type("Prompt", "It's \"$x\"?");
    user.press({"Ctrl+Return"});
    user.wait();
    user.type("Alpha", "25");
    QTest::keyClick(user.find("Alpha").findChild<QLineEdit*>(), Qt::Key_Return);
    user.wait();
    user.press({"Ctrl+5"});
    user.wait();
}

/// Presses Del on the selected runs, and returns the question.
std::string deleteAndAnswer(const User& user, QMessageBox::StandardButton answer) {
    QTest::keyClick(&listOf(user), Qt::Key_Delete);
    user.wait();
    const auto& box = user.find<QMessageBox>();
    std::string question = box.text().toStdString();
    QTest::mouseClick(box.button(answer), Qt::LeftButton);
    user.wait();
    return question;
}

} // namespace

class RunsViewTest : public QObject {
    Q_OBJECT
private slots:
    void runsAreNamedAnnotatedAndFiltered() {
        User user;
        probeAndAnswer(user);
        select(user, 2);
        QTest::keyClick(&listOf(user), Qt::Key_F2);
        QTest::keyClicks(QApplication::focusWidget(), "<b>Gentle</b>");
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
        QTest::keyClicks(QApplication::focusWidget(), "for the appendix");
        select(user, 3);
        QVERIFY(stored(user)[1].name == "<b>Gentle</b>" && stored(user)[2].name.empty());
        QCOMPARE(stored(user)[1].note, "for the appendix");
        QVERIFY(user.find<QPlainTextEdit>("Run note").toPlainText().isEmpty());

        user.type("Filter runs", "APPENDIX gentle");
        QCOMPARE(shownIds(user), "2");
        QVERIFY(!user.find("Delete runs").isEnabled());
        user.type("Filter runs", " ");
        user.choose("Kind of run", 1);
        QCOMPARE(shownIds(user), "1");

        // What was typed last reaches its own session.
        const Path file = user.shown().file();
        select(user, 1);
        user.find("Run note").setFocus();
        user.type("Run note", "at the last moment");
        QTest::keySequence(&user.find("Run note"), QKeySequence::New);
        user.wait();
        QVERIFY(user.shown().file().empty());
        QCOMPARE(listRuns(SessionFile(file, IfMissing::Refuse).database())[0].note,
                 "at the last moment");
    }

    void twoRunsAreComparedAndOneIsRepeated() {
        User user;
        probeAndAnswer(user);
        select(user, 2);
        select(user, 3, Qt::ControlModifier);
        const ResultTable settings = user.find<ResultTableView>("Run settings").sortedTable();
        QCOMPARE(settings.rows.size(), 1U);
        QVERIFY(settings.rows[0] ==
                std::vector<TableCell>({{"steering.alpha"}, {"10.0"}, {"25.0"}}));
        const auto results = [&] {
            return user.find<ResultTableView>("Run results").sortedTable();
        };
        QCOMPARE(results().rows.at(2).at(2).text,
                 user.shown().generation()->answers.steered.text());

        select(user, 2);
        user.click("Repeat run");
        user.wait();
        QCOMPARE(stored(user).at(3).request, stored(user)[1].request);
        QVERIFY(results().columns == std::vector<std::string>({"Result", "Run 2", "Run 4"}));
        for (const std::vector<TableCell>& row : results().rows) {
            QCOMPARE(row[1].text, row[2].text);
        }
    }

    void theCopiedLineAsksForTheSame() {
        User user;
        probeAndAnswer(user);
        user.press({"Ctrl+1"});
        user.clickHead(user.shown().probes()->result.ranking().back(), true);
        user.wait();
        user.press({"Ctrl+5"});
        user.wait();
        for (const RunId id : {4, 1}) {
            select(user, id);
            QTest::keySequence(&listOf(user), QKeySequence::Copy);
            const std::string line = QApplication::clipboard()->text().toStdString();
            QVERIFY2(line.starts_with(id == 1 ? "headway probe" : "headway generate"),
                     line.c_str());
            const test::Outcome outcome = test::Terminal().run(
                {"-c", "PATH=$0:$PATH; " + line, test::program("headway").parent_path()},
                "/bin/sh");
            QVERIFY2(outcome.status == 0, outcome.errors.c_str());
            QCOMPARE(stored(user).back().request, stored(user)[id - 1].request);
            QCOMPARE(stored(user).back().summary, stored(user)[id - 1].summary);
        }
    }

    void deletingAsksAndLeavesNoViewBehind() {
        User user;
        probeAndAnswer(user);
        select(user, 1);
        VERIFY_CONTAINS(deleteAndAnswer(user, QMessageBox::No),
                        "2 runs rest on it: 2 (generate), 3 (generate).");
        QCOMPARE(shownIds(user), "3 2 1");

        user.press({"Ctrl+5"});
        select(user, 3);
        VERIFY_CONTAINS(deleteAndAnswer(user, QMessageBox::Yes), "Nothing else rests on");
        QCOMPARE(shownIds(user), "2 1");
        QVERIFY(user.shown().probes() && !user.shown().generation());

        user.press({"Ctrl+5"});
        select(user, 1);
        deleteAndAnswer(user, QMessageBox::Yes);
        QVERIFY(shownIds(user).isEmpty() && !user.shown().probes());
    }

    void aRunningRunIsRefusedInPlace() {
        User user;
        user.probeTinyModel();
        const SessionFile other(user.shown().file(), IfMissing::Refuse);
        RunRecorder running(other, RunKind::Train);
        running.record().request = "{}";
        running.announce();
        user.press({"Ctrl+5"});
        user.wait();
        select(user, 2);
        user.click("Delete runs");
        user.wait();
        VERIFY_CONTAINS(user.find<NoticeBar>("Runs notice").text().toStdString(),
                        "Run 2 is still running");
    }
};

HEADWAY_SUITE(RunsViewTest)
#include "runs_view_test.moc"
