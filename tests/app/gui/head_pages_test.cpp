#include "tests/app/gui/user.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"
#include "widgets/controls/result_table_view.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/plots/attention_plot.h"
#include "widgets/plots/heatmap_plot.h"
#include "widgets/plots/scatter_plot.h"

#include <QLabel>
#include <QSpinBox>
#include <QTabBar>
#include <QTest>

using namespace headway;
using test::User;

namespace {

void turnTo(const User& user, HeadPage page) {
    auto& tabs = user.find<QTabBar>("Head pages");
    QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(static_cast<int>(page)).center());
    user.wait();
}

std::string attendedText(const User& user) {
    std::string text;
    for (const FedToken& token : user.find<AttentionPlot>().content().tokens) {
        text += token.text;
    }
    return text;
}

} // namespace

/// The ways to understand a head, on a tiny model.
class HeadPagesTest : public QObject {
    Q_OBJECT
private slots:
    void everyPageFollowsTheSelectedHead() {
        const User user;
        user.probeTinyModel();
        user.choose("Colour", static_cast<int>(ScatterColour::Category));
        user.clickHead({0, 1});
        user.wait();
        QCOMPARE(user.find<ScatterPlot>().kinds().names.size(), 5U);

        for (const auto& [page, name] : {std::pair(HeadPage::Tokens, "Direction tokens"),
                                         std::pair(HeadPage::Examples, "Head examples")}) {
            user.clickHead({0, 1});
            turnTo(user, page);
            const ResultTable first = user.find<ResultTableView>(name).sortedTable();
            user.clickHead({1, 0});
            user.wait();
            const ResultTable second = user.find<ResultTableView>(name).sortedTable();
            QVERIFY(!first.rows.empty() && first.rows.size() == second.rows.size() &&
                    first != second);
        }

        user.choose("Examples to list", static_cast<int>(ExampleChoice::Misclassified));
        user.wait();
        auto& examples = user.find<ResultTableView>("Head examples");
        const std::vector<TableCell> row = examples.sortedTable().rows.at(2);
        QVERIFY((row[0].number > 0.5) != (row[1].text == "true"));
        examples.setCurrentRow(2);
        QTest::keyClick(&examples, Qt::Key_Return);
        user.wait();
        QVERIFY(attendedText(user).ends_with(row[2].text));
    }

    void attentionReadsThePromptAndItsAnswer() {
        const User user;
        user.probeTinyModel();
        turnTo(user, HeadPage::Attention);
        QVERIFY(attendedText(user).ends_with(user.shown().probes()->data.examples[0].answer));
        user.type("Prompt", "Why <b>so</b>?");
        user.click("Ask");
        user.wait();
        auto& plot = user.find<AttentionPlot>();
        const GenerationRun generation = user.shown().generation().value();
        const std::size_t count =
            generation.baselinePrompt.size() + generation.answers.baseline.tokens.size();
        QCOMPARE(plot.content().tokens.size(), count);
        const auto& query = user.find<QSpinBox>("Attending token");
        QCOMPARE(query.value(), static_cast<int>(count) - 1);

        QTest::mouseClick(plot.surface(), Qt::LeftButton, {}, plot.rect().center());
        const int picked = query.value();
        QVERIFY(picked > 0 && picked < static_cast<int>(count) - 1);
        const Array before = plot.content().weights;
        user.clickHead(user.shown().head() == HeadId{0, 1} ? HeadId{1, 0} : HeadId{0, 1});
        user.wait();
        QVERIFY(plot.content().weights != before && query.value() == picked);
    }

    void anEncoderHasNoTokensPage() {
        const User user;
        user.probeTinyModel();
        turnTo(user, HeadPage::Tokens);
        user.type("Model", QString::fromStdString(test::tinyModel("bert")));
        user.click("Probe");
        user.wait();
        const auto& tabs = user.find<QTabBar>("Head pages");
        QVERIFY(!tabs.isTabEnabled(static_cast<int>(HeadPage::Tokens)));
        QVERIFY(user.find<ScatterPlot>().isVisible());
        turnTo(user, HeadPage::Attention);
        QVERIFY(!attendedText(user).empty() && !user.find("Attended text").isEnabled());
    }

    void aMapStandsBesideTheAccuraciesAndIsKept() {
        User user;
        user.probeTinyModel();
        user.choose("Second map", static_cast<int>(HeadMapKind::Steer));
        QVERIFY(user.find<QLabel>("Map hint").text().contains("Press Measure"));
        user.click("Measure the map");
        user.wait();
        auto& plot = user.find<HeatmapPlot>("Head map");
        const HeadMapRunPtr map = plot.content().map;
        QVERIFY(map && map->request.steering.alpha == defaultAlpha && plot.colourBar().diverging);
        QVERIFY(!user.find<HeatmapPlot>().content().map);

        QTest::qWait(0);
        QTest::mouseClick(plot.surface(), Qt::LeftButton, {},
                          plot.cellRect({1, 2}).center().toPoint());
        QCOMPARE(user.shown().head(), (HeadId{1, 2}));
        QVERIFY(user.find<QLabel>("Map value")
                    .text()
                    .contains(QString::fromStdString(map->text(map->at({1, 2})))));

        const Path file = user.shown().file();
        user.window.open(file);
        user.wait();
        QVERIFY(plot.isVisible() && plot.content().map != map &&
                plot.content().map->cells == map->cells);

        user.choose("Second map", static_cast<int>(HeadMapKind::Stability));
        user.click("Measure the map");
        user.click("Measure the map");
        user.wait();
        QVERIFY(!plot.isVisible() && user.find("Map hint").isVisible());
    }
};

HEADWAY_SUITE(HeadPagesTest)
#include "head_pages_test.moc"
