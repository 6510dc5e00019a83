#pragma once

#include "sessions/figures/content.h"
#include "widgets/selection.h"
#include "widgets/worker_link.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QComboBox;

namespace headway {

class ElidedLabel;
class HeatmapPlot;

/// A second map of the heads, to stand beside the accuracies. It hides while none is chosen.
class HeadMapPanel : public QWidget {
    Q_OBJECT
public:
    HeadMapPanel(WorkerLink& link, Selection& selection);

    // These two are for the owner to place.
    QWidget* chooser() const;
    QWidget* footer() const { return m_footer; }

signals:
    void figureRequested(const headway::FigureContent& figure);

private:
    void makeFooter();
    void fetch();
    void measure();
    void refresh();
    HeadMapRunPtr shown() const;

    WorkerLink& m_link;
    Selection& m_selection;
    QComboBox* m_chooser;
    HeatmapPlot* m_plot;
    QLabel* m_hint;
    QWidget* m_footer;
    ElidedLabel* m_value;
    ElidedLabel* m_verdict;
    QWidget* m_activity;
    QPushButton* m_measure;
    QPushButton* m_export;
    /// Of the probe run on show.
    std::vector<HeadMapRunPtr> m_maps;
};

} // namespace headway
