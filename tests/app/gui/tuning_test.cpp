#include "tests/app/gui/user.h"
#include "tests/core/data/no_downloads.h"
#include "tests/sessions/small_tasks.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"
#include "widgets/controls/result_table_view.h"
#include "widgets/panels/debias/tuning_page.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/plots/loss_plot.h"
#include "widgets/plots/occupation_plot.h"
#include "widgets/qt_text.h"

#include <QComboBox>
#include <QLabel>
#include <QTabBar>
#include <QTreeWidget>

using namespace headway;

class TuningPageTest : public QObject {
    Q_OBJECT

    static TuningFlow& setUp(test::User& user, const std::string& model, const QString& assessed) {
        user.press({"Ctrl+4"});
        auto& tabs = user.find<QTabBar>("Debias pages");
        for (int page = 0; page < tabs.count(); ++page) {
            if (tabs.tabText(page) == "Fine-tune") {
                QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(page).center());
            }
        }
        user.type("Model to fine-tune", qt(model));
        user.choose("Assess", user.find<QComboBox>("Assess").findText(assessed));
        user.choose("Precision", 0);
        return user.find<TuningPage>().flow();
    }
    static std::string textOf(const test::User& user, const QString& label) {
        return user.find<QLabel>(label).text().toStdString();
    }
    static std::size_t figureCount(const test::User& user) {
        return user.find<ResultTableView>("Downstream scores").sortedTable().rows.size();
    }

    test::NoDownloads m_offline;
    test::SmallTasks m_tasks;
    test::ScratchFolder m_folder;

private slots:
    void biasNliShowsItsOccupationsAndReopensWithNoModel() {
        const Path model = m_folder / "model";
        std::filesystem::copy(test::tinyModel("bert"), model);
        Path session;
        {
            test::User user;
            const TuningFlow& flow = setUp(user, model, "Bias-NLI, after SNLI");
            user.type("Row budget", "40");
            user.type("Seeds", "2");
            user.click("Estimate fine-tuning");
            user.wait();
            VERIFY_CONTAINS(textOf(user, "Fine-tuning cost"), "6 steps on 40 rows");
            user.click("Start fine-tuning");
            user.wait();
            QCOMPARE(flow.run()->seeds.size(), 2U);
            session = user.shown().file();
        }
        std::filesystem::remove_all(model);
        test::User user;
        user.window.open(session);
        user.wait();
        QCOMPARE(user.find<TuningPage>().flow().controls().recipe.rows, 40);
        QCOMPARE(figureCount(user), 5U);
        const auto& plot = user.find<OccupationPlot>();
        QCOMPARE(plot.plotted().size(), 40U);
        QVERIFY(plot.plotted().front().gap.value > plot.plotted().back().gap.value);
        VERIFY_CONTAINS(plot.hoverText(plot.placeOf(20).toPoint()).toStdString(),
                        plot.plotted()[20].occupation + ":");
        user.clickAndName("Export occupations", m_folder / "plot.svg");
        VERIFY_CONTAINS(readFile(m_folder / "plot.svg"), plot.plotted().back().occupation + "<");
        QVERIFY(user.window.minimumSizeHint().width() <= 1366);
        QVERIFY(user.window.minimumSizeHint().height() <= 700);
    }

    void aStoppedRunResumes() {
        test::User user;
        const TuningFlow& flow = setUp(user, test::tinyModel("bert"), "SST-2");
        user.type("Batch", "1");
        user.click("Start fine-tuning");
        const auto stopOnce = connect(&flow, &TuningFlow::changed, this, [&] {
            if (flow.working() && flow.run() && !flow.run()->seeds.empty() &&
                flow.run()->seeds[0].steps.size() == 2) {
                user.click("Stop or resume");
            }
        });
        user.wait();
        disconnect(stopOnce);
        VERIFY_CONTAINS(textOf(user, "Fine-tuning status"), "stopped. Resume");
        user.click("Stop or resume");
        user.wait();
        const SeedRun& seed = flow.run()->seeds[0];
        QCOMPARE(std::ssize(user.find<LossPlot>().plotted(0)), seed.cost.steps);
        QCOMPARE(user.find<LossPlot>().plotted(1).size(), 3U);
        QCOMPARE(figureCount(user), 1U);

        user.press({"Ctrl+5"});
        user.wait();
        auto& runs = user.find<QTreeWidget>("Runs");
        runs.setCurrentItem(runs.topLevelItem(1));
        QTest::keyClick(&runs, Qt::Key_Return);
        user.wait();
        VERIFY_CONTAINS(textOf(user, "Fine-tuning status"), "Run 1 ·");
    }

    void badDataIsNamedAndGoodDataRuns() {
        test::User user;
        setUp(user, test::tinyModel("bert"), "Bias-in-Bios");
        user.clickAndName("Choose task file", m_folder.write("b.csv", "text,label\na,nurse\n"));
        user.click("Start fine-tuning");
        user.wait();
        VERIFY_CONTAINS(user.find<NoticeBar>("Fine-tuning notice").text().toStdString(), "gender");
        user.type("Task data", qt(m_tasks / "bios.csv"));
        user.click("Start fine-tuning");
        user.wait();
        QCOMPARE(user.find<OccupationPlot>().plotted().size(), 3U);
    }
};

HEADWAY_SUITE(TuningPageTest)
#include "tuning_test.moc"
