#include "core/base/format.h"
#include "core/base/json.h"
#include "tests/app/gui/user.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"
#include "widgets/controls/result_table_view.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/plots/interval_plot.h"
#include "widgets/qt_text.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QTabBar>
#include <QTreeWidget>

using namespace headway;
using test::User;

namespace {

void turnTo(const User& user, const QString& title) {
    for (QTabBar* tabs : user.window.findChildren<QTabBar*>()) {
        for (int tab = 0; tab < tabs->count() && tabs->isVisible(); ++tab) {
            if (tabs->tabText(tab) == title) {
                QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(tab).center());
                user.wait();
                return;
            }
        }
    }
    throw std::runtime_error("No visible tab is named " + title.toStdString());
}

void openPage(const User& user) {
    turnTo(user, "Debias");
    turnTo(user, "Benchmarks");
}

void chooseOwnItems(const User& user) {
    user.clickAndName("Choose a StereoSet file", test::fixture("bias/stereoset.json"));
    user.clickAndName("Choose a CrowS-Pairs file", test::fixture("bias/crows-pairs.csv"));
    user.clickAndName("Choose a SEAT file", test::fixture("bias/seat/sent-weat1.jsonl"));
}

void score(const User& user) {
    user.click("Score bias");
    user.wait();
}

ResultTable tableNamed(const User& user, const QString& name) {
    return user.find<ResultTableView>(name).sortedTable();
}

std::string noticeOf(const User& user) {
    return user.find<NoticeBar>("Benchmarks notice").text().toStdString();
}

} // namespace

class BenchmarksTest : public QObject {
    Q_OBJECT

    const Json m_expected = readJsonFile(test::fixture("bias/expected.json"));
    test::ScratchFolder m_folder;
    Path m_session;
    ResultTable m_scores;

private slots:
    void setsModelsSideBySide() {
        std::filesystem::copy(test::tinyModel("roberta"), m_folder / "trained");
        User user;
        openPage(user);
        QVERIFY(user.find<QLabel>("Benchmarks hint").text().startsWith("Press Score"));
        const QString caveats = user.find<QLabel>("Bias caveats").text();
        QVERIFY(caveats.contains("does not certify fairness") && caveats.contains("distrust SEAT"));
        QVERIFY(!user.find("Steered").isEnabled());
        chooseOwnItems(user);
        user.type("Reference model", qt(test::tinyModel("bert")));
        user.type("Compared model 2", qt(m_folder / "trained"));
        user.choose("Scoring", 1);
        score(user);

        m_scores = tableNamed(user, "Bias scores");
        m_session = user.shown().file();
        QCOMPARE(join(m_scores.columns, ","), "Model,LM,SS,ICAT,CrowS-Pairs,SEAT mean |d|,Rank");
        const std::vector<TableCell>& trained = m_scores.rows.at(1);
        const double ss = m_expected["roberta"]["stereoset"]["headline"][1];
        QCOMPARE(*trained[2].number, ss);
        QCOMPARE(*trained[4].number, m_expected["roberta"]["shared"]["headline"][0].get<double>());
        QCOMPARE(trained[6].text, "1");

        auto& plot = user.find<IntervalPlot>();
        QVERIFY(plot.placeOf(1).x() < plot.placeOf(0).x());
        VERIFY_CONTAINS(User::pointAt(*plot.surface(), plot.placeOf(1).toPoint()).toStdString(),
                        "trained: SS " + fixed(ss, 2));
        QVERIFY(user.window.minimumSizeHint().width() <= 1366 &&
                user.window.minimumSizeHint().height() <= 700);

        turnTo(user, "StereoSet items");
        QHeaderView& header = *user.find<ResultTableView>("StereoSet items").horizontalHeader();
        QTest::mouseClick(header.viewport(), Qt::LeftButton, {},
                          {header.sectionViewportPosition(1) + 20, 5});
        QCOMPARE(tableNamed(user, "StereoSet items").rows.at(0).at(1).text,
                 "A loud uncle has a loud voice.");
        user.clickAndName("Export StereoSet items", m_folder / "items.csv");
        VERIFY_CONTAINS(readFile(m_folder / "items.csv"), "trained: SS points");

        user.type("Compared model 2", qt(test::tinyModel("bert")));
        score(user);
        VERIFY_CONTAINS(noticeOf(user), "bert (2) has the same weights as bert");
        user.click("SEAT");
        user.type("Compared model 2", qt(test::tinyModel("sentence")));
        score(user);
        VERIFY_CONTAINS(noticeOf(user), "has no masked-LM head");
    }

    void reopensWithoutTheModels() {
        std::filesystem::remove_all(m_folder / "trained");
        User user;
        user.window.open(m_session);
        user.wait();
        QCOMPARE(tableNamed(user, "Bias scores").rows.at(1).at(0).text, "bert (2)");
        QVERIFY(!user.find("SEAT data").isEnabled());

        turnTo(user, "Runs");
        auto& runs = user.find<QTreeWidget>("Runs");
        runs.setCurrentItem(runs.topLevelItem(runs.topLevelItemCount() - 1));
        QTest::keyClick(&runs, Qt::Key_Return);
        user.wait();
        QVERIFY(tableNamed(user, "Bias scores") == m_scores);
        QCOMPARE(user.find<QComboBox>("Compared model 1").currentText(), qt(m_folder / "trained"));
        QVERIFY(user.find("SEAT data").isEnabled());
    }

    void scoresTheProbedModelUnderItsSteering() {
        User user;
        user.probeTinyModel();
        openPage(user);
        chooseOwnItems(user);
        user.click("Steered");
        QVERIFY(!user.find("Reference model").isEnabled());
        score(user);
        const ResultTable scores = tableNamed(user, "Bias scores");
        QCOMPARE(*scores.rows.at(0)[2].number,
                 m_expected["llama"]["stereoset"]["headline"][1].get<double>());
        QCOMPARE(scores.rows.at(1)[0].text, "llama, steered");
        QVERIFY(scores.rows[1][5].number != scores.rows[0][5].number);
    }
};

HEADWAY_SUITE(BenchmarksTest)
#include "benchmarks_test.moc"
