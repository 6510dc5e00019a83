#include "widgets/controls/typing_guard.h"

#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QApplication>

namespace headway {
namespace {

class NumberCommitter : public QObject {
public:
    explicit NumberCommitter(QWidget& window) : QObject(&window) {
        QApplication::instance()->installEventFilter(this);
    }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override {
        const bool clicked = event->type() == QEvent::MouseButtonPress && watched->isWidgetType();
        if (clicked || event->type() == QEvent::Shortcut) {
            auto* box = qobject_cast<QAbstractSpinBox*>(QApplication::focusWidget());
            if (box != nullptr && watched != box && watched->parent() != box) {
                box->interpretText();
            }
        }
        return false;
    }
};

void catchFocus(QWidget* from, QWidget* to) {
    // With no `to`, `from` may be half destroyed.
    if (to == nullptr || !to->testAttribute(Qt::WA_InputMethodEnabled) ||
        qobject_cast<QAbstractButton*>(from) == nullptr || from->window() != to->window() ||
        (from->isEnabled() && !from->isHidden())) {
        return;
    }
    for (QWidget* panel = from->parentWidget(); panel != nullptr; panel = panel->parentWidget()) {
        if (panel->isEnabled() && panel->isVisible()) {
            panel->setFocus();
            return;
        }
    }
}

} // namespace

void guardTyping(QWidget& window) {
    QObject::connect(qApp, &QApplication::focusChanged, new NumberCommitter(window), catchFocus);
}

} // namespace headway
