#pragma once

#include "core/debias/projection_recipe.h"
#include "widgets/plots/plot.h"

class QCPGraph;

namespace headway {

/// INLP's held-out accuracy by round, or the variance of Sent-Debias's components, in percent.
class DirectionsPlot : public Plot {
    Q_OBJECT
public:
    DirectionsPlot();

    void setFindings(const ProjectionFindings& findings);
    std::vector<double> plotted() const;
    QString hoverText(QPoint position) const override;

private:
    ResultTable m_table;
    QCPGraph* m_values;
    QCPGraph* m_low;
    QCPGraph* m_high;
    QCPGraph* m_chance;
    QCPGraph* m_removed;
};

} // namespace headway
