#include "widgets/steering_history.h"

#include <QApplication>
#include <QDoubleSpinBox>
#include <QKeyEvent>
#include <QTimer>

namespace headway {
namespace {

QString describeChange(const Steering& before, const Steering& after) {
    const auto differs = [&](auto field) { return before.*field != after.*field; };
    QStringList parts;
    for (const auto& [changed, name] : std::initializer_list<std::pair<bool, QString>>{
             {differs(&Steering::enabled), SteeringHistory::tr("Steer")},
             {differs(&Steering::alpha), SteeringHistory::tr("α")},
             {differs(&Steering::topK), SteeringHistory::tr("Top K")},
             {differs(&Steering::picked) || differs(&Steering::adjusted),
              SteeringHistory::tr("Chosen Heads")},
             {differs(&Steering::direction), SteeringHistory::tr("Direction")},
             {differs(&Steering::positions), SteeringHistory::tr("Positions")},
             {differs(&Steering::added), SteeringHistory::tr("Concepts")}}) {
        if (changed) {
            parts.append(name);
        }
    }
    return parts.size() == 1 ? parts.front() : SteeringHistory::tr("Steering");
}

/// Every text field claims these keys. A box whose number has been entered has no use for them.
bool isIdleClaimOnUndo(const QObject* watched, const QKeyEvent& key) {
    const auto* box = qobject_cast<const QDoubleSpinBox*>(watched);
    return box != nullptr && (key.matches(QKeySequence::Undo) || key.matches(QKeySequence::Redo)) &&
           box->valueFromText(box->text()) == box->value();
}

} // namespace

class SteeringHistory::Step : public QUndoCommand {
public:
    Step(SteeringHistory& history, Steering before)
        : QUndoCommand(describeChange(before, history.m_steering)), m_history(history),
          m_before(std::move(before)), m_after(history.m_steering), m_gesture(history.m_gesture) {}

    void undo() override { m_history.apply(m_before); }
    void redo() override { m_history.apply(m_after); }
    int id() const override { return 0; }
    bool mergeWith(const QUndoCommand* command) override {
        const Step& next = *static_cast<const Step*>(command);
        if (next.m_gesture != m_gesture) {
            return false;
        }
        m_after = next.m_after;
        setText(describeChange(m_before, m_after));
        setObsolete(m_after == m_before);
        return true;
    }

private:
    SteeringHistory& m_history;
    Steering m_before;
    Steering m_after;
    quint64 m_gesture;
};

SteeringHistory::SteeringHistory(const WorkerLink& link, Selection& selection, QObject* parent)
    : QUndoStack(parent), m_selection(selection) {
    setUndoLimit(500);
    connect(&selection, &Selection::changed, this, &SteeringHistory::follow);
    connect(&link, &WorkerLink::ended, this, [this](Channel channel) {
        if (channel == Channel::Session) {
            clear();
        }
    });
    QCoreApplication::instance()->installEventFilter(this);
}

void SteeringHistory::follow() {
    const ViewState& view = m_selection.view();
    const Steering before = std::exchange(m_steering, view.steering);
    if (std::exchange(m_probeRun, view.probeRun) != view.probeRun) {
        clear();
    } else if (before != m_steering) {
        m_gesture += m_pressed ? 0 : 1;
        push(new Step(*this, before));
    }
}

void SteeringHistory::apply(const Steering& steering) {
    m_steering = steering;
    m_selection.edit([&](ViewState& view) { view.steering = steering; });
}

bool SteeringHistory::eventFilter(QObject* watched, QEvent* event) {
    const QEvent::Type type = event->type();
    const bool ofKey = type == QEvent::KeyPress || type == QEvent::KeyRelease;
    if (ofKey && static_cast<QKeyEvent*>(event)->isAutoRepeat()) {
        return false;
    }
    switch (type) {
    case QEvent::MouseButtonPress:
    case QEvent::MouseButtonDblClick:
    case QEvent::KeyPress:
    case QEvent::Shortcut:
        ++m_gesture;
        m_pressed = true;
        return false;
    case QEvent::MouseButtonRelease:
    case QEvent::KeyRelease:
        // A button acts on the release, which it has yet to see.
        QTimer::singleShot(0, this, [this, released = m_gesture] {
            m_pressed = m_pressed && m_gesture != released;
        });
        return false;
    case QEvent::ShortcutOverride:
        return isIdleClaimOnUndo(watched, *static_cast<QKeyEvent*>(event));
    default:
        return false;
    }
}

} // namespace headway
