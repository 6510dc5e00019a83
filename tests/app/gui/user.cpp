#include "tests/app/gui/user.h"

#include "tests/app/gui/mouse.h"
#include "tests/support/references.h"
#include "widgets/plots/heatmap_plot.h"
#include "widgets/qt_text.h"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QTest>
#include <QTextDocumentFragment>
#include <QToolTip>

namespace headway::test {

User::User() {
    window.resize(1366, 700);
    window.show();
    window.activateWindow();
    waitFor([this] { return window.isActiveWindow(); });
    wait();
}

void User::click(const QString& name, int index) const {
    QWidget& widget = find(name, index);
    // Near the left, where a check box has its box.
    QTest::mouseClick(&widget, Qt::LeftButton, {}, {8, widget.height() / 2});
}

void User::clickHead(HeadId head, bool twice) const {
    auto& plot = find<HeatmapPlot>();
    const QPoint place = plot.cellRect(head).center().toPoint();
    QTest::mouseClick(plot.surface(), Qt::LeftButton, {}, place);
    if (twice) {
        QTest::mouseDClick(plot.surface(), Qt::LeftButton, {}, place);
    }
}

void User::type(const QString& name, const QString& text) const {
    QWidget& widget = find(name);
    QWidget* edit = widget.findChild<QLineEdit*>();
    edit = edit != nullptr ? edit : &widget;
    QTest::keySequence(edit, QKeySequence::SelectAll);
    QTest::keyClicks(edit, text);
}

void User::choose(const QString& name, int item) const {
    auto& box = find<QComboBox>(name);
    for (int step = 0; step < box.count() && box.currentIndex() != item; ++step) {
        QTest::keyClick(&box, box.currentIndex() < item ? Qt::Key_Down : Qt::Key_Up);
    }
}

void User::drag(const QString& name, double share, int index) const {
    QSlider& slider = *find(name, index).findChild<QSlider*>();
    const QPoint from = handleAt(slider, slider.value());
    const QPoint to =
        handleAt(slider, slider.minimum() + qRound(share * (slider.maximum() - slider.minimum())));
    QTest::mousePress(&slider, Qt::LeftButton, {}, from);
    for (int step = 1; step <= 5; ++step) {
        moveMouse(slider, from + (to - from) * step / 5, Qt::LeftButton);
        QApplication::processEvents();
    }
    QTest::mouseRelease(&slider, Qt::LeftButton, {}, to);
}

void User::press(const QKeySequence& keys) {
    window.activateWindow();
    waitFor([this] { return window.isActiveWindow(); });
    QTest::keySequence(&window, keys);
}

void User::pressAndName(const QKeySequence& keys, const Path& file) {
    nameFileAfter([&] { press(keys); }, file);
}

void User::clickAndName(const QString& name, const Path& file) const {
    nameFileAfter([&] { click(name); }, file);
}

void User::nameFileAfter(const std::function<void()>& act, const Path& file) const {
    bool answered = false;
    bool asked = false;
    const QWidget* openBefore = QApplication::activeModalWidget();
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, &poll, [&] {
        QWidget* modal = QApplication::activeModalWidget();
        if (modal != nullptr && modal != openBefore && modal->objectName() == "Figure dialog") {
            // A click from this slot would keep the timer from answering the next dialog.
            if (answered) {
                modal->close();
            } else if (!std::exchange(asked, true)) {
                modal->findChild<QAbstractButton*>("Save figure")->animateClick();
            }
        } else if (auto* dialog = qobject_cast<QFileDialog*>(modal)) {
            auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
            name->setText(qt(file));
            QTest::keyClick(name, Qt::Key_Return);
            answered = true;
        }
    });
    poll.start(20);
    act();
    if (!answered) {
        throw std::runtime_error("No file dialog opened.");
    }
    wait();
}

QString User::pointAt(QWidget& widget, QPoint place) {
    moveMouse(widget, place, Qt::NoButton);
    return QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText();
}

void User::waitFor(const std::function<bool()>& condition) {
    // Long enough to download and probe a real model; this is a guard, not a measurement.
    if (!QTest::qWaitFor(condition, 280'000)) {
        throw std::runtime_error("What the user waited for did not happen.");
    }
}

void User::wait() const {
    waitFor([this] { return window.link().idle(); });
    // Plots redraw once the event loop is idle.
    QTest::qWait(20);
}

void User::probeTinyModel() const {
    type("Model", qt(tinyModel("llama")));
    click("Probe");
    wait();
}

} // namespace headway::test
