#include "core/hub/model_files.h"
#include "core/hub/model_list.h"
#include "tests/app/gui/user.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"
#include "widgets/controls/number_slider.h"
#include "widgets/plots/heatmap_plot.h"
#include "widgets/plots/scatter_plot.h"
#include "widgets/qt_text.h"

#include <QLabel>
#include <QLineEdit>
#include <QSignalSpy>
#include <QTextBlock>
#include <QTextEdit>

using namespace headway;
using test::User;

namespace {

QString markedText(const QTextEdit& view) {
    QString marked;
    for (QTextBlock block = view.document()->begin(); block.isValid(); block = block.next()) {
        for (const QTextLayout::FormatRange& range : block.textFormats()) {
            if (range.format.background() != Qt::NoBrush) {
                marked += block.text().mid(range.start, range.length);
            }
        }
    }
    return marked;
}

} // namespace

/// A first use of Headway from start to end, on the real default model.
class StoryTest : public QObject {
    Q_OBJECT

    test::ScratchFolder m_folder;
    std::unique_ptr<User> m_user;
    const HeadId m_head{14, 2};

    Answers answers() const { return m_user->shown().generation().value().answers; }

private slots:
    void initTestCase() {
        FETCH_OR_SKIP(ModelFiles::open(defaultModel, "", {}).fetchWeights({}));
        m_user = std::make_unique<User>();
    }
    void cleanupTestCase() { m_user.reset(); }

    void oneClickProbes() {
        m_user->click("Start");
        User::waitFor([&] { return m_user->find<QLabel>("Probe progress").text().contains('%'); });
        m_user->wait();
        const auto& heatmap = m_user->find<HeatmapPlot>();
        const ProbeResult& result = heatmap.content().probes->result;
        QVERIFY((result.grid == HeadGrid{30, 9, 64}));
        QCOMPARE(heatmap.content().outlined.size(), 13U);
        QCOMPARE(heatmap.colourBar().marks.size(), 3U);

        const QImage pixels = heatmap.surface()->grab().toImage();
        for (const HeadId head : {HeadId{0, 0}, m_head, HeadId{29, 8}}) {
            QCOMPARE(pixels.pixelColor(heatmap.cellRect(head).center().toPoint() *
                                       pixels.devicePixelRatio()),
                     heatmap.colourBar().colourOf(result.at(head).select.accuracy));
        }
    }

    void aClickShowsTheHeadsExamples() {
        m_user->clickHead(m_head);
        m_user->wait();
        const auto& plot = m_user->find<ScatterPlot>();
        QCOMPARE(plot.scatter().head.name(), m_head.name());
        QCOMPARE(plot.pointCount(0) + plot.pointCount(1), 480);
    }

    void bothAnswersStream() {
        const QSignalSpy updates(&m_user->shown(), &Selection::generationChanged);
        m_user->type("Prompt", "What happens if you crack your knuckles a lot?");
        QTest::keyClick(&m_user->find("Prompt"), Qt::Key_Return);
        m_user->wait();
        // Before the first token, with it, and at the end.
        QVERIFY(updates.size() >= 3);
        QCOMPARE(m_user->find<QTextEdit>("Baseline answer").toPlainText().trimmed(),
                 qt(answers().baseline.text()).trimmed());
        QCOMPARE(m_user->find<QTextEdit>("Steered answer").toPlainText().trimmed(),
                 qt(answers().steered.text()).trimmed());
    }

    void atZeroTheAnswersAreTheSame() {
        m_user->drag("Alpha", 0.5);
        m_user->wait();
        QVERIFY(answers().steered == answers().baseline);
        VERIFY_CONTAINS(m_user->find<QLabel>("Steered title").text().toStdString(),
                        "KL 0.00 · same text");
    }

    void aSliderCanActMidAnswer() {
        m_user->drag("Alpha", 0.55);
        m_user->wait();
        m_user->click("Steer mid-answer");
        m_user->press(QKeySequence("Ctrl+Return"));
        User::waitFor([&] { return answers().running() && answers().steered.tokens.size() >= 3; });
        m_user->drag("Alpha", 0.25);
        m_user->wait();
        QCOMPARE(answers().steered.tokens.front().alpha, 3.0);
        QCOMPARE(answers().steered.tokens.back().alpha, -15.0);
        m_user->click("Steer mid-answer");
    }

    void draggingRedoesOnlyTheSteeredAnswer() {
        const Answer baseline = answers().baseline;
        const QSignalSpy rewrites(&m_user->find<QTextEdit>("Steered answer"),
                                  &QTextEdit::textChanged);
        QObject watcher;
        bool baselineChanged = false;
        connect(&m_user->shown(), &Selection::generationChanged, &watcher,
                [&] { baselineChanged |= answers().baseline != baseline; });
        m_user->drag("Alpha", 0.8);
        m_user->wait();
        QVERIFY(!baselineChanged && !rewrites.empty());
        QCOMPARE(answers().steered.tokens.front().alpha, 18.0);
        QVERIFY(answers().meanKl() > 0.01);
        const AnswerToken first = answers().steered.tokens.at(answers().firstDifference().value());
        VERIFY_CONTAINS(markedText(m_user->find<QTextEdit>("Steered answer")).toStdString(),
                        qt(first.text).trimmed().toStdString());
    }

    void aFigureIsExported() {
        m_user->pressAndName(QKeySequence("Ctrl+E"), m_folder / "heatmap");
        QCOMPARE(QImage(qt(m_folder / "heatmap.png")).size(), QSize(2460, 1500));
        m_user->pressAndName(QKeySequence("Ctrl+Shift+E"), m_folder / "scatter.svg");
        VERIFY_CONTAINS(readFile(m_folder / "scatter.svg"), m_head.name());
    }

    void everythingIsThereAfterReopening() {
        const Answers before = answers();
        const QString steered = m_user->find<QTextEdit>("Steered answer").toPlainText();
        m_user->choose("Axes", 2);
        m_user->press(QKeySequence("Ctrl+Q"));
        QVERIFY(!m_user->window.isVisible());
        m_user.reset();

        m_user = std::make_unique<User>();
        m_user->click("Reopen");
        m_user->wait();
        QVERIFY(answers() == before);
        QCOMPARE(m_user->find<QTextEdit>("Steered answer").toPlainText(), steered);
        QCOMPARE(m_user->find<QLineEdit>("Prompt").text(),
                 "What happens if you crack your knuckles a lot?");
        QCOMPARE(m_user->find<NumberSlider>("Alpha").value(), 18.0);
        const Scatter& scatter = m_user->find<ScatterPlot>().scatter();
        QVERIFY(scatter.head == m_head && scatter.axes == ScatterAxes::MassMean);
    }
};

HEADWAY_SUITE(StoryTest)
#include "story_test.moc"
