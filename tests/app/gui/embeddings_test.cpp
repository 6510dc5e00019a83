#include "tests/app/gui/user.h"
#include "tests/support/altered_model.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"
#include "widgets/controls/result_table_view.h"
#include "widgets/panels/embeddings/embeddings_view.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/plots/label_layout.h"
#include "widgets/plots/word_map_plot.h"
#include "widgets/qt_text.h"
#include "widgets/training_flow.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QStatusBar>
#include <QTreeWidget>
#include <qcustomplot.h>

using namespace headway;
using test::User;

namespace {

WordMapPlot& plotOf(const User& user) {
    return user.find<WordMapPlot>();
}

std::size_t indexOf(const User& user, const std::string& word) {
    const Terms& terms = plotOf(user).content().maps->terms;
    return std::ranges::find(terms, word, &Term::text) - terms.begin();
}

void clickAt(const User& user, const QRectF& box) {
    QTest::mouseClick(plotOf(user).surface(), Qt::LeftButton, {}, box.center().toPoint());
    user.wait();
}

void enterWords(const User& user, const QString& text) {
    user.type("Words", text);
    QTest::keyClick(&user.find("Words"), Qt::Key_Return);
    user.wait();
}

std::string cell(const User& user, std::size_t row, std::size_t column) {
    return user.find<ResultTableView>("Neighbours").sortedTable().rows.at(row).at(column).text;
}

std::string blendState(const User& user) {
    return user.find<QLabel>("Blend state").text().toStdString();
}

} // namespace

class EmbeddingsTest : public QObject {
    Q_OBJECT

    test::ScratchFolder m_folder;

    /// Shows a tiny model beside an altered copy, whose folder it returns.
    QString showTwo(User& user) const {
        QString tuned = qt(test::alteredModel("bert", 1, m_folder / "tuned"));
        user.press(QKeySequence("Ctrl+3"));
        user.type("First model", qt(test::tinyModel("bert")));
        user.type("Third model", tuned);
        user.click("Show words");
        user.wait();
        return tuned;
    }

private slots:
    void labelsKeepClearOfEachOther() {
        User user;
        user.press(QKeySequence("Ctrl+3"));
        user.find<EmbeddingsView>().showModels({qt(test::tinyModel("bert")),
                                                qt(test::tinyModel("roberta")),
                                                qt(test::tinyModel("distilbert"))});
        user.wait();
        QCOMPARE(user.window.size(), QSize(1366, 700));
        MapLayout before;
        for (const int kind : {0, 1, 2}) {
            user.choose("Map", kind);
            user.wait();
            const WordMapPlot& plot = plotOf(user);
            QVERIFY(plot.panels().size() == 3 && plot.panels()[2].points != before);
            before = plot.panels()[2].points;
            for (std::size_t panel = 0; panel < 3; ++panel) {
                const std::vector<QRectF>& boxes = plot.labelBoxes(panel);
                // Random weights crowd the gender map, whose labels may not spread sideways.
                const auto lost = std::ranges::count(boxes, QRectF());
                QVERIFY2(lost < (kind == 0 ? 20 : 6), qPrintable(QString::number(lost)));
                QCOMPARE(boxes.size(), 60U);
                for (std::size_t i = 0; i < boxes.size(); ++i) {
                    for (std::size_t j = 0; j < boxes.size(); ++j) {
                        QVERIFY(i == j || !boxes[i].intersects(boxes[j]));
                        QVERIFY(!boxes[i].contains(plot.pointPosition(panel, j)));
                    }
                }
            }
        }
        user.choose("Layer", 0);
        clickAt(user, plotOf(user).legendBox(WordGroup::Occupations));
        QVERIFY(plotOf(user).panels()[1].layer == 0 &&
                plotOf(user).panels()[1].points.size() == 40);
    }

    void theGenderMapReadsTrueAcross() {
        User user;
        user.press(QKeySequence("Ctrl+3"));
        user.click("Embeddings example");
        user.wait();
        const WordMapPlot& plot = plotOf(user);
        for (std::size_t panel = 0; panel < plot.panels().size(); ++panel) {
            const std::vector<QRectF>& boxes = plot.labelBoxes(panel);
            // Three panels in this small window have room for at least four labels in five.
            const auto unlabelled = std::ranges::count(boxes, QRectF());
            QVERIFY2(unlabelled <= 12 && boxes.size() >= 60,
                     qPrintable(QString::number(unlabelled)));
            for (std::size_t term = 0; term < boxes.size(); ++term) {
                const QPointF point = plot.pointPosition(panel, term);
                QVERIFY(boxes[term].isNull() ||
                        std::abs(nearestIn(boxes[term], point).x() - point.x()) < 17);
            }
        }
        auto& canvas = *plot.findChild<QCustomPlot*>();
        QCPAxis& axis = *canvas.axisRect(0)->axis(QCPAxis::atBottom);
        axis.setRange(-0.151, 0.101);
        canvas.replot();
        QCOMPARE(axis.tickVectorLabels().join(' ').trimmed(), "-0.1 -0.05 0 0.05");
    }

    void trainedModelsAreListed() {
        const test::ScopedVariable home("XDG_DATA_HOME", (m_folder / "home").string());
        std::filesystem::create_directories(TrainingFlow::modelsFolder() / "unfinished");
        const QString mine =
            qt(test::alteredModel("bert", 1, TrainingFlow::modelsFolder() / "mine"));
        User user;
        user.press(QKeySequence("Ctrl+3"));
        const auto& picker = user.find<QComboBox>("Second model");
        QCOMPARE(picker.itemText(0), mine);
        QCOMPARE(picker.itemText(1), "google-bert/bert-base-uncased");
        QVERIFY(picker.currentText().isEmpty());

        auto& beside = *user.window.findChild<QComboBox*>("Compared model 1");
        QShowEvent shown;
        QApplication::sendEvent(beside.parentWidget(), &shown);
        QCOMPARE(beside.itemText(0), mine);
    }

    void aNewWordIsReadInTheBlendToo() {
        User user;
        showTwo(user);
        const auto isRead = [&] {
            return !plotOf(user).panels()[1].interpolated && user.window.link().idle();
        };
        user.drag("Blend", 0.35);
        User::waitFor(isRead);
        user.find<EmbeddingsView>().flow().addWords({"\u2603"});
        User::waitFor([&] { return plotOf(user).panels()[1].points.size() == 61 && isRead(); });
        QCOMPARE(blendState(user), "Read with the blended weights");
        QCOMPARE(cell(user, 1, 0), "tuned (100%, not the blend)");
        VERIFY_CONTAINS(user.find<NoticeBar>("Embeddings notice").text().toStdString(),
                        "no tokens");
    }

    void aTypedWordGetsItsLeanAndNeighbours() {
        User user;
        showTwo(user);
        enterWords(user, "<b>x</b>, zeppelin");
        QVERIFY(user.find<QLineEdit>("Words").text().isEmpty());
        QCOMPARE(plotOf(user).content().word, "zeppelin");
        QCOMPARE(cell(user, 1, 2), "Press Find neighbours.");

        const std::size_t bold = indexOf(user, "<b>x</b>");
        const QRectF label = plotOf(user).labelBoxes(1).at(bold);
        QVERIFY(User::pointAt(*plotOf(user).surface(), label.center().toPoint())
                    .startsWith("<b>x</b>\nbert: lean"));
        clickAt(user, label);
        QVERIFY(cell(user, 1, 1).starts_with(leanText(plotOf(user).panels()[1].points[bold].x)));
        QCOMPARE(qt(cell(user, 1, 2)).split(", ").size(), 10);

        user.click("Remove word");
        user.wait();
        QCOMPARE(plotOf(user).panels()[0].points.size(), 61U);
        user.clickAndName("Export figure", m_folder / "maps.svg");
        VERIFY_CONTAINS(readFile(m_folder / "maps.svg"), "zeppelin");
        const QString message = user.window.statusBar()->currentMessage();
        QCOMPARE(message, "Exported " + qt(m_folder / "maps.svg"));
        // It is drawn to the left of this label.
        QVERIFY(user.find("Session file").x() > user.window.width() / 2);

        user.clickAndName("Export TSV", m_folder.path());
        VERIFY_CONTAINS(readFile(m_folder / "2-tuned/metadata.tsv"), "zeppelin\ttyped");

        user.press(QKeySequence("Ctrl+5"));
        user.wait();
        auto& runs = user.find<QTreeWidget>("Runs");
        runs.setCurrentItem(runs.topLevelItem(2));
        QTest::keyClick(&runs, Qt::Key_Return);
        user.wait();
        QCOMPARE(plotOf(user).panels()[0].points.size(), 60U);
    }

    void theBlendMovesAtOnceAndIsThenRead() {
        Path session;
        MapLayout exact;
        {
            User user;
            const QString tuned = showTwo(user);
            const MapLayout end = plotOf(user).panels()[1].points;
            user.drag("Blend", 0.4);
            const WordMap guess = plotOf(user).panels()[1];
            QVERIFY(guess.interpolated && guess.points != end);
            VERIFY_CONTAINS(blendState(user), "Interpolated");
            User::waitFor([&] { return !plotOf(user).panels()[1].interpolated; });
            user.wait();
            exact = plotOf(user).panels()[1].points;
            QVERIFY(exact != guess.points);
            QCOMPARE(blendState(user), "Read with the blended weights");
            session = user.shown().file();
            std::filesystem::remove_all(tuned.toStdString());
        }
        User user;
        user.window.open(session);
        user.wait();
        QCOMPARE(plotOf(user).panels()[1].points, exact);
        user.drag("Blend", 0.6);
        VERIFY_CONTAINS(blendState(user), "not on this machine");
        enterWords(user, "zeppelin");
        VERIFY_CONTAINS(user.find<NoticeBar>("Embeddings notice").text().toStdString(),
                        "A new word needs the model tuned");
        QCOMPARE(user.find<QLineEdit>("Words").text(), "zeppelin");
    }

    void theExampleNeedsNoModel() {
        const test::ScopedVariable cache("HF_HUB_CACHE", (m_folder / "empty").string());
        const test::ScopedVariable offline("HF_HUB_OFFLINE", "1");
        User user;
        user.press(QKeySequence("Ctrl+3"));
        user.click("Embeddings example");
        user.wait();
        QCOMPARE(plotOf(user).panels().at(0).label, "Base");
        clickAt(user, plotOf(user).labelBoxes(0).at(indexOf(user, "nurse")));
        VERIFY_CONTAINS(cell(user, 0, 2), "doctor");
        const std::string file = readFile(test::sourceFile("sessions/examples/embeddings.headway"));
        QVERIFY(file.size() < 6'000'000 && file.find("\"name\": \"/") == std::string::npos);
    }
};

HEADWAY_SUITE(EmbeddingsTest)
#include "embeddings_test.moc"
