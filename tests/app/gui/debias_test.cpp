#include "sessions/store/sql.h"
#include "sessions/training.h"
#include "tests/app/gui/user.h"
#include "tests/core/data/no_downloads.h"
#include "tests/support/checks.h"
#include "tests/support/dev_items.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"
#include "widgets/controls/result_table_view.h"
#include "widgets/panels/debias/debias_view.h"
#include "widgets/panels/embeddings/embeddings_view.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/plots/loss_plot.h"
#include "widgets/qt_text.h"

#include <QLabel>
#include <QPlainTextEdit>
#include <QTabBar>
#include <QTextBrowser>
#include <QTreeWidget>

using namespace headway;
using State = TrainingFlow::State;

class DebiasTest : public QObject {
    Q_OBJECT

    static void turnTo(test::User& user, int page) {
        user.press({"Ctrl+4"});
        auto& tabs = user.find<QTabBar>("Debias pages");
        QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(page).center());
        user.wait();
    }
    static std::string textOf(const test::User& user, const QString& label) {
        return user.find<QLabel>(label).text().toStdString();
    }
    static TrainingFlow& setUpTraining(test::User& user) {
        turnTo(user, 1);
        user.type("Base model", qt(test::tinyModel("bert")));
        user.type("Batch", "4");
        return user.find<DebiasView>().flow();
    }

    test::NoDownloads m_offline;
    test::SmallDevSplit m_dev;
    test::ScratchFolder m_folder;

private slots:
    void theDataPageShowsEachReplacement() {
        test::User user;
        turnTo(user, 0);
        VERIFY_CONTAINS(textOf(user, "Limits"), "binary");
        VERIFY_CONTAINS(textOf(user, "Pair counts"), "250 gendered");
        user.type("Try a sentence", "<i>his car</i> and wife");
        VERIFY_CONTAINS(textOf(user, "Swapped sentence"), ">her</b> car&lt;/i&gt; and wife");
        user.choose("Word list", 1);
        VERIFY_CONTAINS(textOf(user, "Swapped sentence"), ">husband</b>");

        user.clickAndName("Choose pair files",
                          m_folder.write("own.tsv", "A <b>doe ran.\tIt moved.\n"));
        const auto& notice = *user.window.findChild<NoticeBar*>("Pairs notice");
        test::User::waitFor([&] { return notice.text().contains("no gendered pairs"); });
        user.type("Words", "doe");
        VERIFY_CONTAINS(textOf(user, "Word list status"), "line 1");
        user.type("Words", "doe buck");
        const auto& preview = user.find<QTextBrowser>("Preview");
        test::User::waitFor([&] { return preview.toPlainText().contains("A <b>buck ran."); });
        QVERIFY(!user.shown().file().empty());
        user.choose("Word list", 0);
        user.choose("Word list", 2);
        QCOMPARE(user.find<QPlainTextEdit>("Words").toPlainText(), "doe buck");

        user.clickAndName("Export pairs", m_folder / "pairs.csv");
        VERIFY_CONTAINS(readFile(m_folder / "pairs.csv"), "A <b>buck ran.,It moved.,0");
    }

    void aPausedTrainingResumesAfterARestart() {
        Path session;
        {
            test::User user;
            const TrainingFlow& flow = setUpTraining(user);
            user.type("Epochs", "3");
            user.click("Train");
            const auto pauseOnce = connect(&flow, &TrainingFlow::changed, this, [&] {
                if (flow.state() == State::Training && flow.run() &&
                    flow.run()->steps.size() == 2) {
                    user.click("Pause or resume");
                }
            });
            user.wait();
            disconnect(pauseOnce);
            VERIFY_CONTAINS(textOf(user, "Training status"), "paused at step");
            VERIFY_CONTAINS(std::string(flow.run()->summary), "resumable from");
            session = user.shown().file();
        }
        {
            // As a killed window leaves it, while its process id is still in use.
            Workbench workbench;
            workbench.open(session, IfMissing::Refuse);
            workbench.database().exec("UPDATE runs SET status = 'running'");
        }
        test::User user;
        user.window.open(session);
        user.wait();
        const TrainingFlow& flow = user.find<DebiasView>().flow();
        QCOMPARE(flow.controls().recipe.batch, 4);
        VERIFY_CONTAINS(textOf(user, "Training status"), "Resume goes on from");
        QVERIFY(user.find("Pause or resume").font().bold() && !user.find("Train").font().bold());
        user.click("Train");
        user.wait();
        const TrainRun run = *flow.run();
        QVERIFY(run.status == RunStatus::Finished && run.resumedSteps >= 2);

        Workbench workbench;
        TrainRequest unbroken = run.request;
        unbroken.out = m_folder / "unbroken";
        const TrainRun expected = train(workbench, unbroken, {}, {});
        QCOMPARE(run.fingerprint, expected.fingerprint);
        const std::vector<double> drawn = user.find<LossPlot>().plotted(1);
        QCOMPARE(drawn.size(), 189U);
        QCOMPARE(drawn.back(), expected.steps.back().contrastive.value_or(-1));
        QCOMPARE(user.find<ResultTableView>("Checkpoint scores").sortedTable().rows.size(), 5U);
        QVERIFY(user.window.minimumSizeHint().width() <= 1366);
        QVERIFY(user.window.minimumSizeHint().height() <= 700);

        user.press({"Ctrl+5"});
        user.wait();
        auto& runs = user.find<QTreeWidget>("Runs");
        runs.setCurrentItem(runs.topLevelItem(1));
        QTest::keyClick(&runs, Qt::Key_Return);
        user.wait();
        VERIFY_CONTAINS(textOf(user, "Training status"), "Run 1 ·");
        VERIFY_CONTAINS(textOf(user, "Training status"), "Continued by run 2");
        QVERIFY(flow.state() == State::Idle);
    }

    void otherWorkGoesOnUntilItIsCancelled() {
        test::User user;
        const TrainingFlow& flow = setUpTraining(user);
        user.type("Epochs", "10000");
        user.choose("Preset", 1);
        QVERIFY(!user.find("Alignment α").isEnabled() && !user.find("MLM λ").isEnabled());
        user.click("Train");
        test::User::waitFor([&] { return flow.run() && !flow.run()->steps.empty(); });
        QVERIFY(user.find<LossPlot>().plotted(2).empty());

        user.press({"Ctrl+5"});
        const auto& runs = user.find<QTreeWidget>("Runs");
        test::User::waitFor([&] { return runs.topLevelItemCount() == 1; });
        QCOMPARE(runs.topLevelItem(0)->text(2), "running");

        user.press({"Ctrl+4"});
        user.click("Cancel training");
        user.wait();
        QVERIFY(flow.state() == State::Idle);
        VERIFY_CONTAINS(textOf(user, "Training status"), "Cancelled after step");
        user.window.open(user.shown().file());
        user.wait();
        QVERIFY(flow.run() && flow.state() == State::Idle);
    }

    void theResultIsOfferedForComparison() {
        test::User user;
        const TrainingFlow& flow = setUpTraining(user);
        user.type("Learning rate", "0");
        user.click("Train");
        user.wait();
        VERIFY_CONTAINS(user.find<NoticeBar>("Training notice").text().toStdString(), "above 0");

        user.type("Learning rate", "1e-3");
        user.type("Max steps", "2");
        user.click("Train");
        user.wait();
        QCOMPARE(flow.run()->steps.at(0).learningRate, 1e-3);
        user.type("Learning rate", "0");
        user.click("Train");
        user.wait();
        QCOMPARE(user.find<LossPlot>().plotted(1).size(), 2U);
        user.click("Compare in Embeddings");
        user.wait();
        const EmbedRunPtr compared = user.find<EmbeddingsView>().flow().run();
        QCOMPARE(compared->request.models.size(), 2U);
        QCOMPARE(compared->request.models.back().fingerprint, flow.run()->fingerprint);

        // Of the three benchmarks, only StereoSet has data here.
        writeFile(m_folder / "data/stereoset/test.json",
                  readFile(test::fixture("bias/stereoset.json")));
        const test::ScopedVariable items("HEADWAY_DATA_DIR", m_folder / "data");
        turnTo(user, 3);
        QCOMPARE(textOf(user, "Limits"), "");
        user.click("CrowS-Pairs");
        user.click("SEAT");
        turnTo(user, 1);
        user.click("Compare in Benchmarks");
        user.wait();
        QCOMPARE(user.find<ResultTableView>("Bias scores").sortedTable().rows.size(), 2U);
        const auto& notes = user.find<QTextEdit>("Bias report");
        QCOMPARE((notes.viewport()->height() - qRound(notes.document()->documentMargin())) %
                     notes.fontMetrics().lineSpacing(),
                 0);
    }
};

HEADWAY_SUITE(DebiasTest)
#include "debias_test.moc"
