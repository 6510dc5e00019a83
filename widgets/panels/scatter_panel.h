#pragma once

#include "widgets/selection.h"
#include "widgets/worker_link.h"

#include <QWidget>

class QComboBox;

namespace headway {

class ExampleDialog;
class ScatterPlot;

/// The selected head's held-out examples, as points.
class ScatterPanel : public QWidget {
    Q_OBJECT
public:
    ScatterPanel(WorkerLink& link, Selection& selection);

    /// The one that is plotted.
    const Scatter& scatter() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void refresh();
    void fetch();

    WorkerLink& m_link;
    Selection& m_selection;
    ScatterPlot* m_plot;
    QComboBox* m_axes;
    QComboBox* m_colour;
    ExampleDialog* m_example;
    /// What was last asked of the worker.
    std::tuple<ProbeRunPtr, HeadId, ScatterAxes, ScatterColour> m_wanted;
    /// What the plot's kinds are of. The worker finds them with the points.
    std::pair<ProbeRunPtr, ScatterColour> m_coloured;
};

} // namespace headway
