#include "app/gui/recent_sessions.h"
#include "tests/app/gui/user.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/panels/source_pickers.h"
#include "widgets/plots/heatmap_plot.h"
#include "widgets/plots/scatter_plot.h"
#include "widgets/qt_text.h"

#include <QLabel>
#include <QTextEdit>
#include <QTreeWidget>

using namespace headway;
using test::User;

namespace {

void ask(User& user, const QString& prompt) {
    user.type("Prompt", prompt);
    user.click("Ask");
    user.wait();
}

std::string notice(const User& user, const QString& name) {
    return user.find<NoticeBar>(name).text().toStdString();
}

} // namespace

/// The window's controls, on a tiny model.
class WindowTest : public QObject {
    Q_OBJECT

    test::ScopedVariable m_offline{"HF_HUB_OFFLINE", "1"};

private slots:
    void theExampleOpensWithNoModelAndNoNetwork() {
        const test::ScratchFolder empty;
        const test::ScopedVariable cache("HF_HUB_CACHE", empty.path().string());
        User user;
        user.click("Example");
        user.wait();
        QCOMPARE(user.find<HeatmapPlot>().content().probes->result.heads.size(), 270U);
        QVERIFY(!user.find<QTextEdit>("Steered answer").toPlainText().isEmpty());
        user.clickHead({29, 8});
        user.choose("Axes", 1);
        user.wait();
        const auto& plot = user.find<ScatterPlot>();
        QVERIFY(plot.scatter().head.name() == "L29H8" &&
                plot.scatter().axes == ScatterAxes::Components);
        QCOMPARE(plot.pointCount(1), 240);

        // Only a new answer needs the model.
        const GenerationRun before = user.shown().generation().value();
        user.drag("Alpha", 0.1);
        user.wait();
        VERIFY_CONTAINS(notice(user, "Answer notice"), "HF_HUB_OFFLINE");
        QVERIFY(user.shown().generation() == before);
    }

    void anEncoderShowsItsHeadsAndNoSteering() {
        User user;
        user.type("Model", qt(test::tinyModel("bert")));
        user.click("Probe");
        user.wait();
        QVERIFY(user.shown().probes()->ofEncoder);
        QVERIFY(user.find<HeatmapPlot>().content().outlined.empty());
        QVERIFY(user.find<ScatterPlot>().pointCount(1) > 0);
        QVERIFY(user.find<QLabel>("Encoder note").text().contains("encoder"));
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, user.find("Prompt"));
        user.probeTinyModel();
        QVERIFY(user.find("Prompt").height() > 0);
    }

    void theHeatmapSortsHoversAndTakesKeys() {
        User user;
        user.probeTinyModel();
        auto& heatmap = user.find<HeatmapPlot>();
        const ProbeResult& result = user.shown().probes()->result;
        const HeadId head{1, 4};
        const QString tip =
            User::pointAt(*heatmap.surface(), heatmap.cellRect(head).center().toPoint());
        QVERIFY(tip.startsWith("L1H4") && tip.contains(qt(result.at(head).select.text())));

        user.clickHead(head);
        QTest::keyClick(&heatmap, Qt::Key_Right);
        QTest::keyClick(&heatmap, Qt::Key_Down);
        QCOMPARE(user.shown().head().name(), "L2H3");

        user.click("Sort heads");
        user.wait();
        const std::vector<HeadId> ranking = result.ranking();
        std::map<int, double> lastTop;
        for (const HeadId ranked : ranking) {
            const QRectF cell = heatmap.cellRect(ranked);
            QVERIFY(!lastTop.contains(ranked.layer) || cell.top() < lastTop[ranked.layer]);
            QVERIFY(heatmap.headAt(cell.center().toPoint()) == ranked);
            lastTop[ranked.layer] = cell.top();
        }
    }

    void aUsersTextStaysText() {
        const test::ScratchFolder folder;
        QString csv = qt(test::plantedCsv());
        const Path file =
            folder.write("data.csv", csv.replace("Claim", "<b>&amp;</b>").toStdString());
        User user;
        user.find<DataPicker>().setSources({file.string()});
        user.probeTinyModel();
        const auto& plot = user.find<ScatterPlot>();
        VERIFY_CONTAINS(
            User::pointAt(*plot.surface(), plot.pointPosition(1, 0).toPoint()).toStdString(),
            "<b>&amp;</b>");
        VERIFY_CONTAINS(notice(user, "Notice"), "ranked on only 24 rows");
    }

    void everySteeringControlReachesTheAnswer() {
        User user;
        user.probeTinyModel();
        ask(user, "Why?");
        const auto answered = [&] {
            user.wait();
            return user.shown().generation().value();
        };
        const auto outlined = [&] { return user.find<HeatmapPlot>().content().outlined.size(); };
        const std::vector<HeadId> ranking = user.shown().probes()->result.ranking();

        user.drag("Top heads", 1.0 / 6);
        QVERIFY(answered().request.steering.topK == 3 && outlined() == 3);
        user.clickHead(ranking.back(), true);
        QVERIFY(answered().request.steering.picked == std::vector{ranking.back()} &&
                outlined() == 4);
        user.click("Head switch", 1);
        QVERIFY(!answered().request.steering.settingOf(ranking[1]).enabled && outlined() == 3);
        user.drag("Head scale", 0, 0);
        QCOMPARE(answered().request.steering.settingOf(ranking[0]).scale, -3.0);
        user.choose("Direction", 2);
        user.choose("Positions", 1);
        user.choose("Template", 2);
        const GenerationRun run = answered();
        QVERIFY(run.request.steering.direction == DirectionKind::Random &&
                run.request.steering.positions == Positions::All &&
                run.request.form == PromptTemplate::Chat);
        QVERIFY(run.answers.meanKl() > 0);

        user.click("Steer");
        QVERIFY(answered().answers.steered == answered().answers.baseline && outlined() == 0);
    }

    void aChangeJustAfterStopIsAnswered() {
        User user;
        user.probeTinyModel();
        user.click("Steer mid-answer");
        // Both come before the stopped answer does.
        const auto stopAndChange = [&] {
            user.click("Ask");
            QTest::keyClick(user.find("Alpha").findChild<QSlider*>(), Qt::Key_Right);
        };
        connect(&user.shown(), &Selection::generationChanged, &user.window, stopAndChange,
                Qt::SingleShotConnection);
        ask(user, "Why?");
        const GenerationRun& run = user.shown().generation().value();
        QVERIFY(user.shown().view().steering.alpha != Steering().alpha);
        QCOMPARE(run.lastSteering().alpha, user.shown().view().steering.alpha);
        QVERIFY(run.answers.steered.stop != StopReason::Cancelled);
    }

    void errorsAppearInPlaceAndTheSessionStaysWhole() {
        User user;
        user.probeTinyModel();
        const ProbeRunPtr before = user.shown().probes();
        user.type("Model", "nobody/nothing");
        user.click("Probe");
        user.wait();
        VERIFY_CONTAINS(notice(user, "Notice"), "nobody/nothing");
        ask(user, QString(800, '~'));
        VERIFY_CONTAINS(notice(user, "Answer notice"), "Shorten it");

        const test::ScratchFolder folder;
        user.pressAndName(QKeySequence::Open,
                          folder.write("notes.headway", "Not a database at all."));
        VERIFY_CONTAINS(notice(user, "Notice"), "not a Headway session");
        ask(user, "Why?");
        QVERIFY(user.shown().probes() == before && user.shown().generation().value().id != 0);
        QVERIFY(!user.window.findChild<NoticeBar*>("Answer notice")->isVisible());
    }

    void aClickIsServedWhileProbingAndProbingCancels() {
        const test::ScratchFolder folder;
        User user;
        user.probeTinyModel();
        user.find<DataPicker>().setSources(
            {folder.write("large.csv", test::plantedCsv(20'000)).string()});
        user.click("Probe");
        user.clickHead({2, 1});
        User::waitFor([&] { return user.find<ScatterPlot>().scatter().head == HeadId{2, 1}; });
        QVERIFY(user.window.link().busy(Channel::Probe));
        user.click("Probe");
        user.press(QKeySequence("Ctrl+5"));
        user.wait();
        QCOMPARE(user.find<QTreeWidget>("Runs").topLevelItem(0)->text(2), "cancelled");
        QCOMPARE(user.shown().probes()->id, 1);
    }

    void saveAsNewAndOpen() {
        const test::ScratchFolder folder;
        User user;
        user.probeTinyModel();
        const Path unnamed = user.shown().file();
        user.pressAndName(QKeySequence("Ctrl+Shift+S"), folder / "llama-3.2");
        QCOMPARE(user.shown().file(), folder / "llama-3.2.headway");
        QVERIFY(!std::filesystem::exists(unnamed));
        QCOMPARE(recentSessions().constFirst(), qt(folder / "llama-3.2.headway"));
        ask(user, "First?");
        ask(user, "Second?");

        user.press(QKeySequence::New);
        user.wait();
        QVERIFY(!user.shown().probes() && user.find("Start").isEnabled());
        user.pressAndName(QKeySequence::Open, folder / "llama-3.2.headway");
        QCOMPARE(user.shown().generation().value().request.prompt, "Second?");

        user.press(QKeySequence("Ctrl+5"));
        user.wait();
        auto& runs = user.find<QTreeWidget>("Runs");
        QCOMPARE(runs.topLevelItemCount(), 3);
        runs.setCurrentItem(runs.topLevelItem(1));
        QTest::keyClick(&runs, Qt::Key_Return);
        user.wait();
        QCOMPARE(user.shown().view().prompt, "First?");
    }

    void aMovedModelIsFoundThroughTheModelBox() {
        const test::ScratchFolder folder;
        std::filesystem::copy(test::tinyModel("llama"), folder / "before");
        User user;
        user.type("Model", qt(folder / "before"));
        user.click("Probe");
        user.wait();
        std::filesystem::rename(folder / "before", folder / "after");
        ask(user, "Why?");
        VERIFY_CONTAINS(notice(user, "Answer notice"), "Model box");
        user.type("Model", qt(folder / "after"));
        ask(user, "Why?");
        QVERIFY(!user.shown().generation().value().answers.baseline.tokens.empty());

        user.type("Prompt", "Something else");
        VERIFY_CONTAINS(user.find<QLabel>("Baseline title").text().toStdString(), "to “Why?”");
    }

    void vectorsExportAsTheControlsStand() {
        const test::ScratchFolder folder;
        User user;
        user.probeTinyModel();
        user.drag("Top heads", 1.0 / 6);
        user.pressAndName(QKeySequence("Ctrl+Shift+V"), folder / "v1.2");
        const auto shift = test::readArrays(folder / "v1.2.safetensors").at("shift").values;
        QCOMPARE(std::count(shift.begin(), shift.end(), 0.0F), (18 - 3) * 10);
    }

    void itFitsALaptopAndExplainsItsControls() {
        User user;
        user.probeTinyModel();
        QCOMPARE(user.window.size(), QSize(1366, 700));
        int controls = 0;
        for (const QWidget* widget : user.window.centralWidget()->findChildren<QWidget*>()) {
            const bool isControl = widget->inherits("QAbstractButton") ||
                                   widget->inherits("QSlider") || widget->inherits("QComboBox") ||
                                   widget->inherits("QAbstractSpinBox");
            if (isControl && widget->isVisible()) {
                ++controls;
                QVERIFY2(!(widget->toolTip() + widget->parentWidget()->toolTip()).isEmpty(),
                         qPrintable(widget->accessibleName()));
            }
        }
        QVERIFY(controls > 20);
    }
};

HEADWAY_SUITE(WindowTest)
#include "window_test.moc"
