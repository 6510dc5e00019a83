#include "sessions/transcript.h"
#include "tests/app/gui/user.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"
#include "widgets/panels/token_view.h"
#include "widgets/plots/scatter_plot.h"
#include "widgets/qt_text.h"

#include <QPlainTextEdit>
#include <QSpinBox>
#include <QTextBlock>
#include <QTreeWidget>

using namespace headway;
using test::User;

namespace {

std::string textOf(const User& user, const QString& name) {
    return user.find<QTextEdit>(name).toPlainText().toStdString();
}

QString underlined(const QTextEdit& view) {
    QString marked;
    for (QTextBlock block = view.document()->begin(); block.isValid(); block = block.next()) {
        for (const QTextLayout::FormatRange& range : block.textFormats()) {
            marked +=
                range.format.fontUnderline() ? block.text().mid(range.start, range.length) : "";
        }
    }
    return marked;
}

} // namespace

class ChatWindowTest : public QObject {
    Q_OBJECT

    test::ScopedVariable m_offline{"HF_HUB_OFFLINE", "1"};

private slots:
    void aConversationIsHeldAndComesBackWithoutTheModel() {
        const test::ScratchFolder folder;
        std::filesystem::copy(test::tinyModel("llama"), folder / "model");
        User user;
        user.type("Model", qt(folder / "model"));
        user.click("Probe");
        user.wait();
        user.click("Chat settings");
        user.type("System prompt", "<b>Be brief.</b>");
        user.click("Copy template");
        user.wait();
        QVERIFY(user.find<QPlainTextEdit>("Chat template").toPlainText().endsWith("[reply]"));
        user.click("Use chat settings");
        user.drag("Alpha", 1);
        user.type("Prompt", "<i>One?</i>");
        user.click("Ask");
        user.wait();
        const GenerationRun first = user.shown().generation().value();
        QCOMPARE(first.request.chat.system, "<b>Be brief.</b>");

        user.click("Reply");
        QVERIFY(user.shown().view().prompt.empty() && !user.find("Reply").isEnabled());
        user.type("Prompt", "Two?");
        QTest::keyClick(&user.find("Prompt"), Qt::Key_Return);
        user.wait();
        QVERIFY(user.shown().generation()->request.history == historyAfter(first));
        user.type("Prompt", "Three?");
        user.find("Prompt").setFocus();
        user.press(QKeySequence("Shift+Return"));
        user.wait();
        const GenerationRun third = user.shown().generation().value();
        QCOMPARE(third.request.history.size(), 2U);
        const std::string transcript = textOf(user, "Steered answer");
        QVERIFY(transcript.starts_with("› <i>One?</i>\n"));
        QVERIFY2(transcript.find("› Three?\n") != std::string::npos, transcript.c_str());
        QVERIFY(transcript != textOf(user, "Baseline answer"));
        QCOMPARE(user.window.size(), QSize(1366, 700));

        user.click("Show tokens");
        std::filesystem::remove_all(folder / "model");
        user.pressAndName(QKeySequence("Ctrl+Shift+S"), folder / "talk");
        user.press(QKeySequence::New);
        user.wait();
        user.pressAndName(QKeySequence::Open, folder / "talk.headway");
        QVERIFY(user.shown().view().chat == first.request.chat);
        QVERIFY(user.find<TokenView>("Steered tokens").tokens() == tokensOf(third, Side::Steered));
        VERIFY_CONTAINS(textOf(user, "Steered tokens"), "<s>[system]·<b>Be·brief.</b>↵\n");
        QVERIFY(underlined(user.find<QTextEdit>("Steered tokens")).startsWith("]"));
        QVERIFY(underlined(user.find<QTextEdit>("Baseline tokens")).isEmpty());

        user.click("Show tokens");
        user.click("New conversation");
        QCOMPARE(textOf(user, "Steered answer"), "");
        user.press(QKeySequence("Ctrl+5"));
        user.wait();
        auto& runs = user.find<QTreeWidget>("Runs");
        runs.setCurrentItem(runs.topLevelItem(0));
        QTest::keyClick(&runs, Qt::Key_Return);
        user.wait();
        QCOMPARE(textOf(user, "Steered answer"), transcript);
    }

    void probingFollowsItsOptionsAndShowsItsTokens() {
        User user;
        user.click("Probe options");
        user.type("Concept name", "Truth");
        user.choose("Pooling", 1);
        user.choose("Probe template", 2);
        user.type("System prompt", "Be brief.");
        user.click("Use probe options");
        user.probeTinyModel();
        const ProbeRun& run = *user.shown().probes();
        QVERIFY(run.conceptName() == "Truth" && run.request.pooling == Pooling::Mean);
        QCOMPARE(user.shown().view().chat.system, "Be brief.");

        user.click("Show example tokens");
        const auto& plot = user.find<ScatterPlot>();
        QTest::mouseClick(plot.surface(), Qt::LeftButton, {}, plot.pointPosition(1, 5).toPoint());
        user.wait();
        const int row = user.find<QSpinBox>("Example number").value() - 1;
        QVERIFY(row > 0);
        std::string read;
        for (const FedToken& token : user.find<TokenView>("Example tokens").tokens()) {
            read += token.read ? token.text : "";
        }
        QVERIFY(read.ends_with(run.data.examples[row].answer));
        VERIFY_CONTAINS(
            User::pointAt(*plot.surface(), plot.pointPosition(1, 5).toPoint()).toStdString(),
            run.data.examples[row].answer);
        QVERIFY(read.find("brief") == std::string::npos);
    }
};

HEADWAY_SUITE(ChatWindowTest)
#include "chat_window_test.moc"
