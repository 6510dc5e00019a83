#include "tests/app/gui/made_up_session.h"
#include "tests/app/gui/mouse.h"
#include "tests/app/gui/user.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"
#include "widgets/pace.h"
#include "widgets/plots/figure_drawing.h"
#include "widgets/plots/heatmap_plot.h"
#include "widgets/plots/point_cloud.h"
#include "widgets/plots/scatter_plot.h"
#include "widgets/qt_text.h"

#include <QCheckBox>
#include <QSignalSpy>
#include <qcustomplot.h>

using namespace headway;
using test::User;

namespace {

QColor colourAt(const ScatterPlot& plot, int label, std::size_t index) {
    const QImage pixels = plot.surface()->grab().toImage();
    return pixels.pixelColor(
        (plot.pointPosition(label, index) * pixels.devicePixelRatio()).toPoint());
}

/// The switches of the chosen heads that are in sight.
QList<QCheckBox*> switchesInSight(const User& user) {
    QList<QCheckBox*> boxes = user.window.findChildren<QCheckBox*>("Head switch");
    boxes.removeIf([](const QCheckBox* box) { return box->visibleRegion().isEmpty(); });
    return boxes;
}

} // namespace

/// Many heads, many points and fast answers. Their times are in bench/window.cpp.
class ScaleTest : public QObject {
    Q_OBJECT

    test::ScratchFolder m_folder;
    const ProbeRun m_run = test::madeUpRun({80, 64, 2}, 50'000);
    std::unique_ptr<User> m_user;

private slots:
    void initTestCase() {
        test::writeMadeUpSession(m_folder / "large.headway", m_run, 1);
        m_user = std::make_unique<User>();
        m_user->window.open(m_folder / "large.headway");
        m_user->wait();
    }
    void cleanupTestCase() { m_user.reset(); }

    void noClassHidesAnother() {
        QImage dot(1, 1, QImage::Format_ARGB32);
        dot.fill(Qt::black);
        const CloudClass red{{{0.5, 0.5}, {1.5, 0.5}, {-3, 0.5}, {2.5, 9}}, dot, Qt::red};
        const CloudClass blue{{{1.5, 0.5}, {2.5, 0.5}}, dot, Qt::blue};
        const QImage image = cloudImage({red, blue}, {4, 1});
        QCOMPARE(image, cloudImage({blue, red}, {4, 1}));
        QCOMPARE(image.pixelColor(0, 0).rgb(), qRgb(255, 0, 0));
        QCOMPARE(image.pixelColor(2, 0).rgb(), qRgb(0, 0, 255));
        const QColor both = image.pixelColor(1, 0);
        QVERIFY(both.red() == both.blue() && both.alpha() > image.pixelColor(0, 0).alpha());
        QCOMPARE(image.pixelColor(3, 0).alpha(), 0);
    }

    void theOutermostPointsShowAndCanBeRead() {
        const auto& plot = m_user->find<ScatterPlot>();
        QCOMPARE(plot.pointCount(0) + plot.pointCount(1), 50'000);
        const ScatterClass& negative = plot.scatter().byLabel[0];
        const ScatterClass& positive = plot.scatter().byLabel[1];
        const std::size_t left = std::ranges::min_element(negative.x) - negative.x.begin();
        const std::size_t right = std::ranges::max_element(positive.x) - positive.x.begin();
        const auto check = [&] {
            const QColor orange = colourAt(plot, 0, left);
            QVERIFY(orange.red() > orange.blue() + 20);
            VERIFY_CONTAINS(
                User::pointAt(*plot.surface(), plot.pointPosition(0, left).toPoint()).toStdString(),
                m_run.data.examples[negative.rows[left]].text);
        };
        const QColor blue = colourAt(plot, 1, right);
        QVERIFY(blue.blue() > blue.red() + 20);
        check();

        test::turnWheel(*plot.surface(), plot.pointPosition(0, left).toPoint(), 10);
        m_user->wait();
        const QPointF drawn = plot.pointPosition(0, left);
        const QCPAxisRect* axes = qobject_cast<QCustomPlot*>(plot.surface())->axisRectAt(drawn);
        QVERIFY(axes != nullptr);
        QCOMPARE(drawn, QPointF(axes->axis(QCPAxis::atBottom)->coordToPixel(negative.x[left]),
                                axes->axis(QCPAxis::atLeft)->coordToPixel(negative.y[left])));
        QVERIFY(plot.pointPosition(1, right).x() > 2 * plot.width());
        check();
    }

    void everyHeadHasItsOwnCell() {
        const auto& plot = m_user->find<HeatmapPlot>();
        const ProbeResult& result = m_run.result;
        for (int index = 0; index < result.grid.count(); ++index) {
            const HeadId head = result.grid.at(index);
            QVERIFY(plot.headAt(plot.cellRect(head).center().toPoint()) == head);
        }
        const QImage pixels = plot.surface()->grab().toImage();
        for (const HeadId head : {HeadId{1, 1}, HeadId{1, 62}, HeadId{78, 1}, HeadId{78, 62}}) {
            const QPoint place = plot.cellRect(head).center().toPoint();
            QCOMPARE(pixels.pixelColor(place * pixels.devicePixelRatio()),
                     plot.colourBar().colourOf(result.at(head).select.accuracy));
            QVERIFY(User::pointAt(*plot.surface(), place).startsWith(qt(head.name() + ",")));
        }
    }

    void aFigureOfManyPointsHoldsThemAsOneBitmap() {
        Scatter scatter = m_user->find<ScatterPlot>().scatter();
        const auto svg = [&] {
            return figureBytes(scatterFigure(m_user->shown().probes(), scatter), {},
                               FigureFormat::Svg);
        };
        QCOMPARE(svg().count("<image"), 1);
        for (ScatterClass& points : scatter.byLabel) {
            points.rows.resize(1500);
            points.x.resize(1500);
            points.y.resize(1500);
        }
        const QByteArray vectors = svg();
        QVERIFY(!vectors.contains("<image") && vectors.count("<circle") >= 1500);
    }

    void theListBuildsOnlyTheRowsThatAreLookedAt() {
        const std::vector<HeadId> ranking = m_run.result.ranking();
        QCOMPARE(m_user->find<HeatmapPlot>().content().outlined.size(), 256U);
        QCOMPARE(switchesInSight(*m_user).front()->text(), qt(ranking[0].name()));

        const HeadId far = ranking[200];
        const auto switchOfFar = [&]() -> QCheckBox* {
            for (QCheckBox* box : switchesInSight(*m_user)) {
                if (box->text() == qt(far.name())) {
                    return box;
                }
            }
            return nullptr;
        };
        m_user->clickHead(far);
        QTRY_VERIFY(switchOfFar() != nullptr);
        switchOfFar()->click();
        QVERIFY(!m_user->shown().view().steering.settingOf(far).enabled);

        m_user->drag("Top heads", 1);
        QCOMPARE(m_user->shown().chosen().size(), 1280U);
        QVERIFY(m_user->window.findChildren<QCheckBox*>("Head switch").size() < 100);
        m_user->drag("Top heads", 0);
        m_user->wait();
        QVERIFY(switchesInSight(*m_user).empty());
    }

    void updatesAreThinnedUnlessUrgent() {
        Pace pace;
        const Pace::Clock::time_point start = Pace::Clock::now();
        QVERIFY(pace.admits(false, start));
        QVERIFY(!pace.admits(false, start + Pace::interval / 2));
        QVERIFY(pace.admits(true, start + Pace::interval / 2));
        QVERIFY(!pace.admits(false, start + Pace::interval));
        QVERIFY(pace.admits(false, start + 2 * Pace::interval));
    }

    void aFastAnswerShowsItsFirstTokenAndFloodsNothing() {
        const User user;
        user.probeTinyModel();
        user.type("Prompt", "Why?");
        std::vector<std::size_t> lengths;
        QObject watcher;
        connect(&user.shown(), &Selection::generationChanged, &watcher, [&] {
            lengths.push_back(user.shown().generation().value().answers.steered.tokens.size());
        });
        const QSignalSpy steps(&user.window.link(), &WorkerLink::progressed);
        const Pace::Clock::time_point start = Pace::Clock::now();
        user.click("Ask");
        user.wait();
        // The bound grows with the time taken, so a slow machine cannot fail it.
        const auto most = (Pace::Clock::now() - start) / Pace::interval + 6;
        QVERIFY(lengths.back() > 20);
        QVERIFY(std::ssize(lengths) <= most && steps.size() <= most);
        QCOMPARE(std::ranges::count(lengths, 1), 1);
        QVERIFY(!user.shown().generation().value().answers.running());

        // A new strength goes straight to its first token, with no blank in between.
        lengths.clear();
        QTest::keyClick(user.find("Alpha").findChild<QSlider*>(), Qt::Key_Left);
        user.wait();
        QCOMPARE(lengths.front(), 1U);
    }
};

HEADWAY_SUITE(ScaleTest)
#include "scale_test.moc"
