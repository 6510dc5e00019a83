#pragma once

#include "widgets/selection.h"
#include "widgets/worker_link.h"

#include <QWidget>

#include <optional>
#include <tuple>

namespace headway {

/// A page about the selected head, which asks the worker only while it is on show. `Settings` is
/// whatever else its content depends on.
template <typename Settings>
class DetailPage : public QWidget {
protected:
    DetailPage(WorkerLink& link, Selection& selection) : m_link(link), m_selection(selection) {
        connect(&selection, &Selection::changed, this, [this] { refresh(); });
    }

    /// This and the next are called only while there is a probe run.
    virtual Settings settings() const = 0;
    /// Empties the page, and gives the work that fills it.
    virtual WorkerLink::Work start(const ProbeRunPtr& run, HeadId head,
                                   const Settings& settings) = 0;
    /// Work that needs the model must be Interactive.
    virtual Urgency urgency() const { return Urgency::Interactive; }

    const Selection& selection() const { return m_selection; }

    void refresh() {
        if (!isVisible() || !m_selection.probes()) {
            return;
        }
        if (const Asked wanted{m_selection.probes(), m_selection.head(), settings()};
            wanted != m_asked) {
            m_asked = wanted;
            m_link.request(Channel::HeadDetail, urgency(),
                           start(m_selection.probes(), m_selection.head(), std::get<2>(wanted)));
        }
    }

    void showEvent(QShowEvent* event) override {
        QWidget::showEvent(event);
        // The pages share a channel, so another may have replaced this one's request.
        m_asked.reset();
        refresh();
    }

private:
    using Asked = std::tuple<ProbeRunPtr, HeadId, Settings>;

    WorkerLink& m_link;
    Selection& m_selection;
    std::optional<Asked> m_asked;
};

} // namespace headway
