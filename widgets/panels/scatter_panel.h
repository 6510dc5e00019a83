#pragma once

#include "widgets/selection.h"
#include "widgets/worker_link.h"

#include <QWidget>

class QCheckBox;
class QComboBox;

namespace headway {

class ElidedLabel;
class ExampleDialog;
class ScatterPlot;

/// The selected head: its scores, its examples, and whether it is steered.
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
    ElidedLabel* m_title;
    ElidedLabel* m_scores;
    QCheckBox* m_steered;
    QComboBox* m_axes;
    ExampleDialog* m_example;
    /// What was last asked of the worker.
    std::tuple<ProbeRunPtr, HeadId, ScatterAxes> m_wanted;
};

} // namespace headway
