#pragma once

#include "core/debias/recipe.h"
#include "widgets/plots/plot.h"

#include <vector>

class QCPGraph;

namespace headway {

/// A training's curves against the step, each on an axis of its own.
class LossPlot : public Plot {
    Q_OBJECT
public:
    static constexpr std::size_t curves = 4;

    /// MABEL's total loss and its three parts, or a fine-tuning's loss and selecting score.
    enum class Kind { Mabel, Tuning };

    LossPlot() : LossPlot(Kind::Mabel) {}
    explicit LossPlot(Kind kind);

    void setSteps(const std::vector<StepLosses>& steps, std::int64_t totalSteps);
    /// The values that are drawn: of the total, the contrastive, the alignment or the MLM loss; or
    /// of a fine-tuning's loss or selecting score.
    std::vector<double> plotted(std::size_t curve) const;
    QString hoverText(QPoint position) const override;

private:
    std::size_t m_firstCurve;
    std::vector<QCPGraph*> m_graphs;
};

} // namespace headway
