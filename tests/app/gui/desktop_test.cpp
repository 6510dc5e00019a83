#include "app/gui/manual_view.h"
#include "app/gui/program_icon.h"
#include "app/gui/theme.h"
#include "app/gui/window_layout.h"
#include "sessions/figures/content.h"
#include "tests/app/gui/mouse.h"
#include "tests/app/gui/user.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"
#include "widgets/machine_settings.h"
#include "widgets/panels/heads_view.h"
#include "widgets/panels/import_dialog.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/plots/figure_drawing.h"
#include "widgets/qt_text.h"

#include <QApplication>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QInputDialog>
#include <QLineEdit>
#include <QMenu>
#include <QMenuBar>
#include <QMimeData>
#include <QSettings>
#include <QSlider>
#include <QTabWidget>
#include <QTextBlock>

using namespace headway;
using test::User;

namespace {

/// Opens each menu in turn with the mouse, and clicks the last item.
void pick(const User& user, const QStringList& path) {
    QMenu* menu = nullptr;
    for (const QString& text : path) {
        const QList<QAction*> actions = menu ? menu->actions() : user.window.menuBar()->actions();
        const auto action = std::ranges::find(actions, text, &QAction::text);
        if (action == actions.end()) {
            throw std::runtime_error("No menu has " + text.toStdString());
        }
        QMenu* inner = (*action)->menu();
        if (menu != nullptr) {
            QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*action).center());
        } else {
            inner->popup({});
        }
        if (inner != nullptr) {
            // A submenu opens after a delay, and only then lists its items.
            User::waitFor([inner] { return inner->isVisible(); });
        }
        menu = inner;
    }
    user.wait();
}

void drop(QWidget& target, const std::vector<Path>& paths) {
    QList<QUrl> urls;
    for (const Path& path : paths) {
        urls.append(QUrl::fromLocalFile(qt(path)));
    }
    QMimeData data;
    data.setUrls(urls);
    QDragEnterEvent enter({5, 5}, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&target, &enter);
    if (enter.isAccepted()) {
        QDropEvent release({5, 5}, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&target, &release);
    }
    QApplication::processEvents();
}

void pressIn(QWidget& widget, const QKeySequence& keys) {
    widget.setFocus();
    QTest::keySequence(&widget, keys);
}

/// Fusion draws a few pixels, such as a slider's ticks, darker or not by what it has cached.
bool alike(const QList<QImage>& first, const QList<QImage>& second) {
    constexpr int mostPixels = 100;
    return std::ranges::equal(first, second, [](const QImage& a, const QImage& b) {
        int different = 0;
        for (int at = 0; a.size() == b.size() && at < a.width() * a.height(); ++at) {
            const QPoint point(at % a.width(), at / a.width());
            different += a.pixel(point) != b.pixel(point) ? 1 : 0;
        }
        return a.size() == b.size() && different <= mostPixels;
    });
}

void openExample(User& user) {
    pick(user, {"&File", "Open E&xample"});
    user.press({"Ctrl+1"});
}

} // namespace

class DesktopTest : public QObject {
    Q_OBJECT
private slots:
    void cleanup() {
        applyTheme(Theme::System);
        userSettings().remove("theme");
        userSettings().remove("layout");
    }

    void eachDragIsOneStepOfUndo() {
        User user;
        user.probeTinyModel();
        std::vector<Steering> states{user.shown().view().steering};
        const auto note = [&] { states.push_back(user.shown().view().steering); };
        user.drag("Alpha", 0.9);
        note();
        user.drag("Alpha", 0.2);
        note();
        user.clickHead(user.shown().probes()->result.ranking().back(), true);
        note();
        user.click("Steer");
        note();
        QVERIFY(std::ranges::adjacent_find(states) == states.end());

        QWidget& slider = *user.find("Alpha").findChild<QSlider*>();
        for (auto state = states.rbegin() + 1; state != states.rend(); ++state) {
            pressIn(slider, QKeySequence::Undo);
            QVERIFY(user.shown().view().steering == *state);
        }
        pressIn(slider, {"Ctrl+Shift+Z"});
        QVERIFY(user.shown().view().steering == states[1]);
        QCOMPARE(user.find("Alpha").findChild<QDoubleSpinBox*>()->value(), states[1].alpha);

        // Another probe run has other heads.
        user.probeTinyModel();
        pressIn(slider, QKeySequence::Undo);
        QCOMPARE(user.shown().view().steering.alpha, states[1].alpha);
    }

    void aFieldThatIsBeingEditedKeepsItsOwnUndo() {
        User user;
        user.probeTinyModel();
        user.drag("Alpha", 0.9);
        const double dragged = user.shown().view().steering.alpha;
        user.type("Prompt", "Why");
        pressIn(user.find("Prompt"), QKeySequence::Undo);
        QVERIFY(user.shown().view().prompt.empty());
        QCOMPARE(user.shown().view().steering.alpha, dragged);

        auto& box = *user.find("Alpha").findChild<QDoubleSpinBox*>();
        box.setFocus();
        user.type("Alpha", "3");
        pressIn(box, QKeySequence::Undo);
        QCOMPARE(user.shown().view().steering.alpha, dragged);
        user.type("Alpha", "3");
        QTest::keyClick(&box, Qt::Key_Return);
        QCOMPARE(user.shown().view().steering.alpha, 3);
        pressIn(box, QKeySequence::Undo);
        QCOMPARE(user.shown().view().steering.alpha, dragged);
    }

    void aPresetOutlastsTheWindow() {
        Path file;
        Steering saved;
        {
            User user;
            user.probeTinyModel();
            user.drag("Alpha", 0.9);
            user.clickHead(user.shown().probes()->result.ranking().back(), true);
            saved = user.shown().view().steering.resolvedFor(user.shown().probes()->result.grid);
            user.press({"Ctrl+Shift+P"});
            auto* name = user.find<QInputDialog>().findChild<QLineEdit*>();
            QTest::keyClicks(name, "R&D");
            QTest::keyClick(name, Qt::Key_Return);
            user.drag("Alpha", 0.1);
            file = user.shown().file();
        }
        User user;
        user.window.open(file);
        user.wait();
        const Steering left = user.shown().view().steering;
        pick(user, {"&Edit", "&Apply Preset", "R&&D"});
        QVERIFY(user.shown().view().steering == saved && saved != left);
        pick(user, {"&Edit", "&Undo Steering"});
        QVERIFY(user.shown().view().steering == left);
        pick(user, {"&Edit", "&Delete Preset", "R&&D"});
        pick(user, {"&Edit", "&Apply Preset", "None yet"});
        while (QWidget* menu = QApplication::activePopupWidget()) {
            menu->close();
        }
    }

    void theLayoutIsRestored() {
        QList<int> sizes;
        QSize roomy;
        {
            User user;
            keepLayout(user.window);
            openExample(user);
            auto& heads = user.find<HeadsView>();
            const QList<int> before = heads.sizes();
            QWidget* handle = heads.handle(1);
            QTest::mousePress(handle, Qt::LeftButton);
            test::moveMouse(*handle, handle->rect().center() - QPoint(0, 40), Qt::LeftButton);
            QTest::mouseRelease(handle, Qt::LeftButton);
            sizes = heads.sizes();
            QVERIFY(sizes != before);
            roomy = user.window.size();
            user.window.resize(roomy.width(), 590);
            user.press({"Ctrl+4"});
            user.window.close();
        }
        User user;
        keepLayout(user.window);
        QCOMPARE(user.find<QTabWidget>("Views").currentIndex(), 3);
        // Not exactly 590: the offscreen platform's screen is 600 high, and a frame must fit too.
        QVERIFY(user.window.height() <= 590 && roomy.height() > 600);
        user.window.resize(roomy);
        openExample(user);
        QCOMPARE(user.find<HeadsView>().sizes(), sizes);
    }

    void droppedFilesGoWhereTheyBelong() {
        const test::ScratchFolder folder;
        const Path data = folder.write("my #1 rows.csv", test::plantedCsv());
        const Path model = test::tinyModel("llama");
        User user;
        auto& models = user.find<QComboBox>("Model");
        drop(*models.lineEdit(), {model / "config.json"});
        QCOMPARE(models.currentText(), qt(model));
        drop(user.window, {data});
        user.wait();
        QTest::keyClick(&user.find<ImportDialog>(), Qt::Key_Return);
        user.click("Probe");
        user.wait();
        QVERIFY(user.shown().probes()->request.data == std::vector{data.string()});

        const Path session = user.shown().file();
        user.press(QKeySequence::New);
        user.wait();
        drop(user.window, {session, data});
        VERIFY_CONTAINS(user.find<NoticeBar>("Notice").text().toStdString(), "Drop one session");
        drop(user.window, {session});
        user.wait();
        QCOMPARE(user.shown().file(), session);
    }

    void aThemeReachesAllThatIsShownAndNoFigure() {
        // The same window must look alike whether it was opened under the theme or changed to it.
        const auto looks = [](User& user) {
            QList<QImage> images;
            for (const char* keys : {"Ctrl+1", "Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+5"}) {
                user.press({keys});
                user.window.setFocus();
                user.wait();
                images.append(user.find<QTabWidget>("Views").currentWidget()->grab().toImage());
            }
            return images;
        };
        QList<QImage> changed;
        {
            User user;
            openExample(user);
            const auto figure = [&] {
                return figureBytes(heatmapFigure(user.shown().probes(), {}, false),
                                   pageOfWidth("screen"), FigureFormat::Svg);
            };
            const QByteArray onPaper = figure();
            const QList<QImage> light = looks(user);
            pick(user, {"&View", "&Theme", "&Dark"});
            changed = looks(user);
            QCOMPARE(figure(), onPaper);
            QVERIFY(storedTheme() == Theme::Dark);
            const QPoint inHeatmap(6, 60);
            QVERIFY(qGray(changed[0].pixel(inHeatmap)) < 64 &&
                    qGray(light[0].pixel(inHeatmap)) > 200);
            pick(user, {"&View", "&Theme", "&System"});
            QVERIFY(alike(looks(user), light));
        }
        applyTheme(Theme::Dark);
        User user;
        openExample(user);
        QVERIFY(alike(looks(user), changed));
    }

    void helpShowsTheManualAndFollowsItsLinks() {
        const User user;
        pick(user, {"&Help", "&Keys"});
        auto& manual = user.find<ManualView>();
        QCOMPARE(manual.textCursor().block().text(), "Keys");
        QVERIFY(manual.viewport()->rect().contains(manual.cursorRect().center()));
        emit manual.anchorClicked(QUrl("heads.md#command-line"));
        QCOMPARE(manual.textCursor().block().text(), "Command line");
        QVERIFY(manual.toPlainText().startsWith("Understanding a head"));
    }

    void theIconIsDrawn() {
        const QImage image = programIcon().pixmap(64).toImage();
        QVERIFY(qAlpha(image.pixel(0, 0)) == 0 && qAlpha(image.pixel(32, 32)) == 255);
    }
};

HEADWAY_SUITE(DesktopTest)
#include "desktop_test.moc"
