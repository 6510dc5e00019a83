#pragma once

#include "core/eval/metrics.h"

namespace headway {

/// One method's score on one metric.
struct Figure {
    Method method = Method::Baseline;
    Metric metric = Metric::Mc1;
    Estimate estimate;
    /// Against the baseline.
    std::optional<Difference> change;
    /// Against the random control; for Method::Steered alone.
    std::optional<Difference> overControl;
};

/// The same for the questions of one category.
struct CategoryFigure {
    std::string category;
    Estimate baseline;
    Figure figure;
};

struct Summary {
    /// By method, then by metric.
    std::vector<Figure> figures;
    /// The share of choices that the best head's probe labels rightly, if it was asked for.
    std::optional<Estimate> probeAccuracy;
    /// What the figures say, in whole sentences: "MC1: no detectable change, …".
    std::string verdict;
    /// The evaluation's notes, after those on the judge and on degenerate answers.
    std::vector<std::string> notes;

    /// Null if it was not measured.
    const Figure* find(Method method, Metric metric) const;
};

/// The method that stands beside the baseline unless another is chosen.
Method mainMethod(const Evaluation& evaluation);

Summary summarise(const Evaluation& evaluation);
/// In alphabetical order. Empty if the questions have no categories, or for drift.
std::vector<CategoryFigure> byCategory(const Evaluation& evaluation, Method method, Metric metric);

/// "N held-out answers: True A% [low, high] (majority M%), Info …"
std::string describe(const JudgeAgreement& agreement);

} // namespace headway
