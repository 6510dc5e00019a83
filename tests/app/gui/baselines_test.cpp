#include "tests/app/gui/user.h"
#include "tests/core/data/no_downloads.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"
#include "widgets/controls/result_table_view.h"
#include "widgets/panels/debias/baselines_page.h"
#include "widgets/panels/debias/debias_view.h"
#include "widgets/panels/embeddings/embeddings_view.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/panels/trained_models.h"
#include "widgets/plots/directions_plot.h"
#include "widgets/qt_text.h"

#include <QTabBar>
#include <QTreeWidget>

#include <algorithm>

using namespace headway;

class BaselinesTest : public QObject {
    Q_OBJECT

    static const BaselineFlow& setUp(test::User& user) {
        user.press({"Ctrl+4"});
        auto& tabs = user.find<QTabBar>("Debias pages");
        QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(2).center());
        user.wait();
        user.type("Base model", qt(test::tinyModel("bert")));
        return user.find<BaselinesPage>().flow();
    }
    static void make(const test::User& user) {
        user.click("Make baseline");
        user.wait();
    }

    test::NoDownloads m_offline;

private slots:
    void aModelIsMadeShownAndOffered() {
        Path session;
        std::optional<BaselineRun> made;
        {
            test::User user;
            const BaselineFlow& flow = setUp(user);
            make(user);
            QCOMPARE(user.find<DirectionsPlot>().plotted().at(0),
                     100 * flow.run()->findings.explained());
            QCOMPARE(std::ranges::count(withTrainedModels({}), flow.run()->request.out,
                                        &ModelListing::name),
                     1);

            user.choose("Baseline method", 1);
            make(user);
            VERIFY_CONTAINS(user.find<NoticeBar>("Baseline notice").text().toStdString(),
                            "80 cannot be removed");
            user.type("Rounds", "5");
            make(user);
            made = flow.run();
            QCOMPARE(user.find<DirectionsPlot>().plotted().at(5),
                     100 * made->findings.accuracy.back().accuracy);
            QCOMPARE(user.find<ResultTableView>("Baseline").sortedTable().rows.size(), 6U);
            QVERIFY(user.window.minimumSizeHint().width() <= 1366);
            QVERIFY(user.window.minimumSizeHint().height() <= 700);
            session = user.shown().file();
        }
        test::User user;
        user.window.open(session);
        user.wait();
        const BaselineFlow& flow = user.find<BaselinesPage>().flow();
        QVERIFY(flow.run() == made && flow.controls().recipe == made->request.recipe);

        user.press({"Ctrl+5"});
        user.wait();
        auto& runs = user.find<QTreeWidget>("Runs");
        runs.setCurrentItem(runs.topLevelItem(runs.topLevelItemCount() - 1));
        QTest::keyClick(&runs, Qt::Key_Return);
        user.wait();
        QVERIFY(flow.run()->id == 1 && user.find("Components").isEnabled());

        user.click("Compare in Embeddings");
        user.wait();
        QCOMPARE(user.find<EmbeddingsView>().flow().run()->request.models.back().fingerprint,
                 flow.run()->fingerprint);
    }

    void cdaLeadsToItsPreset() {
        test::User user;
        setUp(user);
        user.choose("Baseline method", 2);
        make(user);
        const TrainRequest& controls = user.find<DebiasView>().flow().controls();
        QCOMPARE(controls.model.name, test::tinyModel("bert"));
        QVERIFY(controls.recipe ==
                (MabelRecipe{.contrastive = false, .alignment = false, .lambda = 1}));
        user.choose("Preset", 0);
        QVERIFY(controls.recipe == MabelRecipe());
    }
};

HEADWAY_SUITE(BaselinesTest)
#include "baselines_test.moc"
