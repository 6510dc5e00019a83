#include "app/gui/window_layout.h"

#include "widgets/machine_settings.h"

#include <QEvent>
#include <QMainWindow>
#include <QSettings>
#include <QSplitter>
#include <QTabWidget>

#include <map>
#include <set>

namespace headway {
namespace {

/// Each under the name of the nearest of Headway's classes around it, which outlasts most changes
/// to other views.
std::map<QString, QSplitter*> splittersOf(const QMainWindow& window) {
    std::map<QString, QSplitter*> splitters;
    std::map<QString, int> counts;
    for (QSplitter* splitter : window.findChildren<QSplitter*>()) {
        QString owner;
        for (const QObject* around = splitter; around != nullptr && owner.isEmpty();
             around = around->parent()) {
            owner = QString(around->metaObject()->className()).section("headway::", 1);
        }
        splitters[QString("layout/%1-%2").arg(owner).arg(counts[owner]++)] = splitter;
    }
    return splitters;
}

class LayoutKeeper : public QObject {
public:
    explicit LayoutKeeper(QMainWindow& window)
        : QObject(&window), m_window(window), m_tabs(*window.findChild<QTabWidget*>("Views")) {
        const QSettings stored = userSettings();
        window.restoreGeometry(stored.value("layout/window").toByteArray());
        m_tabs.setCurrentIndex(stored.value("layout/tab").toInt());
        for (const auto& [key, splitter] : splittersOf(window)) {
            splitter->restoreState(stored.value(key).toByteArray());
            connect(splitter, &QSplitter::splitterMoved, this,
                    [this, moved = key] { m_moved.insert(moved); });
        }
        window.installEventFilter(this);
    }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() == QEvent::Close) {
            QSettings stored = userSettings();
            stored.setValue("layout/window", m_window.saveGeometry());
            stored.setValue("layout/tab", m_tabs.currentIndex());
            // The others go on fitting their content.
            for (const auto& [key, splitter] : splittersOf(m_window)) {
                if (m_moved.contains(key)) {
                    stored.setValue(key, splitter->saveState());
                }
            }
        }
        return QObject::eventFilter(watched, event);
    }

private:
    QMainWindow& m_window;
    QTabWidget& m_tabs;
    std::set<QString> m_moved;
};

} // namespace

void keepLayout(QMainWindow& window) {
    // The window owns it.
    new LayoutKeeper(window);
}

} // namespace headway
