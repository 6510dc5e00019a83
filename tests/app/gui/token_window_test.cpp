#include "core/base/format.h"
#include "tests/app/gui/user.h"
#include "tests/support/checks.h"
#include "tests/support/suite.h"
#include "widgets/panels/answer_view.h"
#include "widgets/panels/token_colours.h"
#include "widgets/qt_text.h"

#include <QAbstractButton>
#include <QApplication>
#include <QHelpEvent>
#include <QTextDocumentFragment>
#include <QToolTip>

using namespace headway;
using test::User;

namespace {

void ask(const User& user) {
    user.type("Prompt", "Why?");
    QTest::keyClick(&user.find("Prompt"), Qt::Key_Return);
    user.wait();
}

std::string shownTooltip() {
    return QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText().toStdString();
}

std::string restOn(AnswerView& view, std::size_t token) {
    QTextCursor start = view.cursorOn(token);
    start.setPosition(start.selectionStart());
    const QPoint place = view.cursorRect(start).center() + QPoint(2, 0);
    QHelpEvent event(QEvent::ToolTip, place, view.viewport()->mapToGlobal(place));
    QApplication::sendEvent(view.viewport(), &event);
    return shownTooltip();
}

/// How many of the answer's tokens are shaded; -1 if any has another shade than its value's.
int shaded(const AnswerView& view, const Answer& answer, TokenColour colour) {
    int count = 0;
    for (std::size_t i = 0; i < answer.tokens.size(); ++i) {
        const QTextCursor token = view.cursorOn(i);
        const std::optional<QColor> shade = shadeOf(answer.tokens[i], colour);
        // The format of a line break is its block's.
        if (token.hasSelection() && !answer.tokens[i].text.ends_with('\n')) {
            if (token.charFormat().background() != (shade ? QBrush(*shade) : QBrush())) {
                return -1;
            }
            count += shade ? 1 : 0;
        }
    }
    return count;
}

} // namespace

/// Shaded answers, and the residual stream, in the window.
class TokenWindowTest : public QObject {
    Q_OBJECT
private slots:
    void shadesTellTheClassesAndTheSizeOfTheKl() {
        const auto byScore = [](double score) {
            return shadeOf({.probeScore = score}, TokenColour::ProbeScore).value_or(QColor());
        };
        QVERIFY(byScore(0.9).blue() > byScore(0.9).red() &&
                byScore(0.1).red() > byScore(0.1).blue());
        QVERIFY(byScore(0.5).alpha() == 0 && byScore(0.6).alpha() < byScore(1).alpha());
        const auto byKl = [](double kl) {
            return shadeOf({.kl = kl}, TokenColour::Kl).value_or(QColor()).alpha();
        };
        QVERIFY(byKl(0.01) < byKl(1) && 2 * byKl(1) == byKl(4) && byKl(4) == byKl(40));
        QVERIFY(!shadeOf({}, TokenColour::ProbeScore) && !shadeOf({}, TokenColour::Kl));
    }

    void answersAreShadedAsTheyStreamAndOnReopening() {
        User user;
        user.probeTinyModel();
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, user.find("Token legend"));
        user.choose("Token colour", 1);
        ask(user);
        const Answers answers = user.shown().generation().value().answers;
        const auto& baseline = user.find<AnswerView>("Baseline answer");
        const auto& steered = user.find<AnswerView>("Steered answer");
        QVERIFY(shaded(baseline, answers.baseline, TokenColour::ProbeScore) > 5);
        QVERIFY(shaded(steered, answers.steered, TokenColour::ProbeScore) > 5);
        QVERIFY(user.find("Token legend").toolTip().contains("probe score"));

        const RunId run = user.shown().generation().value().id;
        user.choose("Token colour", 2);
        user.wait();
        QCOMPARE(user.shown().generation().value().id, run);
        QCOMPARE(shaded(baseline, answers.baseline, TokenColour::Kl), 0);
        QVERIFY(shaded(steered, answers.steered, TokenColour::Kl) > 5);

        const Path file = user.shown().file();
        user.press(QKeySequence::New);
        user.wait();
        QVERIFY(!user.shown().generation());
        user.pressAndName(QKeySequence::Open, file);
        user.wait();
        QVERIFY(user.shown().generation().value().answers == answers);
        QVERIFY(shaded(steered, answers.steered, TokenColour::Kl) > 5);
    }

    void pointingAndArrowKeysTellTheSame() {
        AnswerView view("Answer", true);
        view.show();
        Answer answer{{{.id = 1, .text = "Yes"},
                       {2,
                        "<b>%1&lt;",
                        10,
                        0.25,
                        0.75,
                        {{7, " no", 0.5}, {2, "<i>%2", 0.25}},
                        {{2, "<b>", 0.875}, {8, "\n", 0.125}}}}};
        view.showAnswer(answer, 1, TokenColour::ProbeScore);
        QTest::keyClick(&view, Qt::Key_Right);
        VERIFY_CONTAINS(shownTooltip(), "Token 1");
        QTest::keyClick(&view, Qt::Key_Right);
        const std::string byKeys = shownTooltip();
        for (const char* part : {"<b>%1&lt;", "Token 2 · α 10 · KL 0.250 · probe score 0.75",
                                 "first differ", "50.0%", "·no", "<i>%2", "87.5%", "↵"}) {
            QVERIFY2(byKeys.find(part) != std::string::npos, byKeys.c_str());
        }
        QCOMPARE(view.accessibleDescription(), qt(byKeys));
        VERIFY_CONTAINS(restOn(view, 0), "Token 1");
        QCOMPARE(restOn(view, 1), byKeys);

        // A score that comes later leaves the reader's selection alone.
        answer.tokens[0].probeScore = 0.1;
        view.showAnswer(answer, 1, TokenColour::ProbeScore);
        QCOMPARE(view.textCursor().selectedText(), "<b>%1&lt;");
        QCOMPARE(shaded(view, answer, TokenColour::ProbeScore), 2);
    }

    void theResidualStreamTakesTheHeadsPlace() {
        const User user;
        user.probeTinyModel();
        user.click("Probe options");
        user.choose("Site", 1);
        user.click("Use probe options");
        user.click("Probe");
        user.wait();
        const ProbeResult probes = user.shown().probes()->result;
        QVERIFY(probes.site == Site::Residual && probes.grid == (HeadGrid{3, 1, 24}));
        QCOMPARE(user.find<QAbstractButton>("Head switch").text(),
                 qt(concat("L", probes.best().layer)));
        user.clickHead({(probes.best().layer + 1) % 3, 0}, true);
        ask(user);
        QCOMPARE(user.shown().chosen().size(), 2U);
        QVERIFY(user.shown().generation().value().answers.meanKl() > 0);

        // The heads' run stays among the concepts, and cannot be summed with this one.
        QVERIFY(!user.find("Concept switch", 0).isEnabled() &&
                user.find("Concept switch", 1).isEnabled());
        user.click("Show concept", 0);
        user.wait();
        QVERIFY(user.find("Concept switch", 0).isEnabled() &&
                !user.find("Concept switch", 1).isEnabled());
        ask(user);
        const GenerationRun run = user.shown().generation().value();
        QVERIFY(run.request.probeRun == 1 && run.answers.meanKl() > 0);
    }
};

HEADWAY_SUITE(TokenWindowTest)
#include "token_window_test.moc"
