#pragma once

#include "widgets/selection.h"
#include "widgets/worker_link.h"

#include <QWidget>

namespace headway {

class ScatterPanel;

/// The selected head: its scores, whether it is steered, and a page for each way to look at it.
class HeadPanel : public QWidget {
    Q_OBJECT
public:
    HeadPanel(WorkerLink& link, Selection& selection);

    /// The one that is plotted.
    const Scatter& scatter() const;

private:
    ScatterPanel* m_scatter;
};

} // namespace headway
