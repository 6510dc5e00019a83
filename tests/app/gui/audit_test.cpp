#include "core/base/json.h"
#include "tests/app/gui/user.h"
#include "tests/sessions/small_audit.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"
#include "widgets/controls/result_table_view.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/plots/audit_plot.h"
#include "widgets/qt_text.h"

#include <QComboBox>
#include <QLabel>
#include <QTabBar>
#include <QTreeWidget>

using namespace headway;
using test::User;

namespace {

enum Tab { AuditTab = 5, AblationsTab };

void openPage(User& user, Tab tab) {
    user.press(QKeySequence("Ctrl+4"));
    auto& tabs = user.find<QTabBar>("Debias pages");
    QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(tab).center());
    user.choose("Precision", 0);
    user.click("StereoSet");
    user.choose("Data for", 1);
    user.clickAndName("Choose data file", test::fixture("bias/stereoset.json"));
}

void press(const User& user, const QString& button) {
    user.click(button);
    user.wait();
}

ResultTable tableOf(const User& user) {
    return user.find<ResultTableView>("Audit").sortedTable();
}

std::string statusOf(const User& user) {
    return user.find<QLabel>("Audit status").text().toStdString();
}

} // namespace

class AuditPagesTest : public QObject {
    Q_OBJECT

    test::SmallAudit m_data;
    test::ScratchFolder m_folder;
    Path m_session;
    ResultTable m_table;

private slots:
    void fillsInStopsAndResumes() {
        std::filesystem::copy(test::tinyModel("roberta"), m_folder / "debiased");
        User user;
        openPage(user, AuditTab);
        QVERIFY(user.find<QLabel>("Audit hint").text().contains("press Estimate or Start"));
        QVERIFY(!user.find("Seeds").isEnabled());
        user.type("Audit reference", qt(test::tinyModel("bert")));
        user.type("Audited model 1", qt(m_folder / "debiased"));
        QVERIFY(user.find<QComboBox>("Audited model 2").currentText().isEmpty());
        user.click("SST-2");
        user.type("Task rows", "sst2=many");
        press(user, "Start audit");
        VERIFY_CONTAINS(user.find<NoticeBar>("Audit notice").text().toStdString(),
                        "cannot be read");
        user.type("Task rows", "sst2=32");
        user.type("Epochs", "20");
        press(user, "Estimate audit");
        VERIFY_CONTAINS(statusOf(user), "for 4 parts");

        // Pressed as the news comes, so that the rest cannot slip by.
        const auto stopping = connect(&user.window.link(), &WorkerLink::progressed, this, [&] {
            if (statusOf(user).find("2 of 4 parts done") != std::string::npos) {
                user.click("Stop or resume audit");
            }
        });
        press(user, "Start audit");
        disconnect(stopping);
        VERIFY_CONTAINS(statusOf(user), "2 of 4 parts done · Resume");
        QCOMPARE(tableOf(user).rows.size(), 6);
        press(user, "Stop or resume audit");
        m_table = tableOf(user);
        m_session = user.shown().file();
        QCOMPARE(m_table.rows.size(), 8);

        const double ss = readJsonFile(
            test::fixture("bias/expected.json"))["roberta"]["stereoset"]["headline"][1];
        QCOMPARE(*m_table.rows[1][4].number, ss);
        user.choose("Quality metric", 2);
        auto& plot = user.find<AuditPlot>();
        QTest::qWait(20);
        QVERIFY(plot.placeOf(1).y() > plot.placeOf(0).y());
        VERIFY_CONTAINS(User::pointAt(*plot.surface(), plot.placeOf(1).toPoint()).toStdString(),
                        "debiased: StereoSet SS " + fixed(ss, 2));
        user.clickAndName("Export audit figure", m_folder / "plot.svg");
        VERIFY_CONTAINS(readFile(m_folder / "plot.svg"), "SST-2 accuracy (better to the right)");
        QVERIFY(user.window.minimumSizeHint().width() <= 1366 &&
                user.window.minimumSizeHint().height() <= 700);
    }

    void reopensWithoutTheModels() {
        std::filesystem::remove_all(m_folder / "debiased");
        User user;
        user.window.open(m_session);
        user.wait();
        QVERIFY(tableOf(user) == m_table);
        QCOMPARE(user.find<QComboBox>("Quality metric").currentText(), "SST-2 accuracy");
        QCOMPARE(user.find<QComboBox>("Audited model 1").currentText(), qt(m_folder / "debiased"));

        user.press(QKeySequence("Ctrl+5"));
        user.wait();
        auto& runs = user.find<QTreeWidget>("Runs");
        runs.setCurrentItem(runs.topLevelItem(runs.topLevelItemCount() - 1));
        QTest::keyClick(&runs, Qt::Key_Return);
        user.wait();
        VERIFY_CONTAINS(statusOf(user), "Run 1 · ");
        QVERIFY(tableOf(user).rows.at(1) == m_table.rows.at(1));
    }

    void runsAnAblation() {
        User user;
        openPage(user, AblationsTab);
        user.type("Ablation base", qt(test::tinyModel("bert")));
        user.click("Losses");
        user.click("Positives");
        user.type("Batch sizes", "2\r");
        user.type("Pair budget", "4");
        press(user, "Start audit");
        user.click("By model");
        const ResultTable table = tableOf(user);
        QCOMPARE(table.rows.size(), 3);
        QCOMPARE(table.rows[0][0].text + table.rows[1][0].text + table.rows[2][0].text,
                 "fullbatch-2base");
        QCOMPARE(user.find<AuditPlot>().tradeoff().points.size(), 3);
    }
};

HEADWAY_SUITE(AuditPagesTest)
#include "audit_test.moc"
