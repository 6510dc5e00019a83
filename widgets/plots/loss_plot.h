#pragma once

#include "core/debias/recipe.h"
#include "widgets/plots/plot.h"

#include <vector>

class QCPGraph;

namespace headway {

/// The total loss and its three parts against the step, each on an axis of its own.
class LossPlot : public Plot {
    Q_OBJECT
public:
    static constexpr std::size_t curves = 4;

    LossPlot();

    void setSteps(const std::vector<StepLosses>& steps, std::int64_t totalSteps);
    /// The values that are drawn: of the total, the contrastive, the alignment or the MLM loss.
    std::vector<double> plotted(std::size_t curve) const;
    QString hoverText(QPoint position) const override;

private:
    std::array<QCPGraph*, curves> m_graphs{};
};

} // namespace headway
