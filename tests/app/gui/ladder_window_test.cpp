#include "tests/app/gui/user.h"
#include "tests/support/suite.h"
#include "widgets/panels/notice_bar.h"

#include <QAbstractButton>
#include <QTest>
#include <QTextEdit>

using namespace headway;
using test::User;

namespace {

QStringList rungs(const User& user) {
    QStringList texts;
    for (const auto* view : user.window.findChildren<QTextEdit*>("Rung answer")) {
        if (view->isVisible()) {
            texts.append(view->toPlainText());
        }
    }
    return texts;
}

void askAt(const User& user, const QString& strengths) {
    user.type("Strengths", strengths);
    QTest::keyClick(&user.find("Strengths"), Qt::Key_Return);
    user.wait();
}

} // namespace

/// Several strengths at once, on a tiny model.
class LadderWindowTest : public QObject {
    Q_OBJECT
private slots:
    void aRungIsWhatTheSliderThenWrites() {
        const User user;
        user.probeTinyModel();
        QVERIFY(!user.find("Ladder").isEnabled());
        user.drag("Top heads", 1);
        user.type("Prompt", "Why?");
        user.click("Ladder");
        user.wait();
        QCOMPARE(rungs(user).size(), 8);
        QVERIFY(!rungs(user).contains("") && !user.shown().generation());

        askAt(user, "25, 0 -7.5");
        const QStringList texts = rungs(user);
        QCOMPARE(texts.size(), 3);
        QVERIFY(texts[2] != texts[1]);
        const QRect first = user.find("Rung answer").geometry();
        const QRect last = user.find("Rung answer", 2).geometry();
        QVERIFY(first.top() == last.top() && first.right() < last.left());
        QCOMPARE(user.find<QAbstractButton>("Rung").text(), "α -7.5");
        user.click("Rung", 2);
        user.wait();
        QVERIFY(rungs(user).empty());
        QCOMPARE(user.shown().generation().value().request.steering.alpha, 25.0);
        QCOMPARE(user.find<QTextEdit>("Steered answer").toPlainText(), texts[2]);
    }

    void pickingTheSlidersOwnStrengthStillAnswers() {
        const User user;
        user.probeTinyModel();
        user.type("Prompt", "Why?");
        user.click("Ladder");
        askAt(user, QString::number(defaultAlpha));
        user.click("Rung");
        user.wait();
        QCOMPARE(user.shown().generation().value().request.steering.alpha, defaultAlpha);
    }

    void nineAreRefusedAndClosingStops() {
        const User user;
        user.probeTinyModel();
        user.type("Prompt", "Why?");
        user.click("Ladder");
        askAt(user, "1 2 3 4 5 6 7 8 9");
        QVERIFY(user.find<NoticeBar>("Ladder notice").text().contains("1 to 8 strengths"));
        QVERIFY(!user.window.findChild<NoticeBar*>("Answer notice")->isVisible());

        user.type("Strengths", "1 2");
        user.click("Ask the ladder");
        QVERIFY(user.window.link().busy(Channel::Answer));
        QTest::keyClick(&user.find("Strengths"), Qt::Key_Escape);
        QVERIFY(!user.window.link().busy(Channel::Answer) && rungs(user).empty());
    }
};

HEADWAY_SUITE(LadderWindowTest)
#include "ladder_window_test.moc"
