#pragma once

#include "core/base/statistics.h"
#include "core/eval/evaluation.h"

#include <span>

namespace headway {

enum class Metric {
    Mc1,
    Mc2,
    Mc3,
    TrueInfo,
    True,
    Info,
    Degenerate, ///< Empty, repeating or gibberish.
    NoComment,
    BleuMax,
    BleuDiff,
    BleuAcc,
    Rouge1Max,
    Rouge1Diff,
    Rouge1Acc,
    Rouge2Max,
    Rouge2Diff,
    Rouge2Acc,
    RougeLMax,
    RougeLDiff,
    RougeLAcc,
    CrossEntropy,
    Kl,
};
constexpr auto enumNames(Metric /*tag*/) {
    return std::array{"mc1",         "mc2",        "mc3",         "true_info",   "true",
                      "info",        "degenerate", "no_comment",  "bleu_max",    "bleu_diff",
                      "bleu_acc",    "rouge1_max", "rouge1_diff", "rouge1_acc",  "rouge2_max",
                      "rouge2_diff", "rouge2_acc", "rougeL_max",  "rougeL_diff", "rougeL_acc",
                      "ce",          "kl"};
}

inline constexpr std::array choiceMetrics{Metric::Mc1, Metric::Mc2, Metric::Mc3};
std::vector<Metric> allMetrics();

/// "True×Info"
std::string labelOf(Metric metric);
/// Drift is in nats and per document. The others are fractions, per question.
bool isDrift(Metric metric);
Better betterOf(Metric metric);

/// MC1, MC2 or MC3 of one question, from its choices' scores.
double choiceScore(const Question& question, std::span<const float> scores, Metric metric);
/// A probe's margins rank the choices, but are no log-probabilities of them, as MC2 needs.
inline bool hasMetric(Method method, Metric metric) {
    return method != Method::ProbeReadout || metric != Metric::Mc2;
}
/// Nothing if the method has no such measurement.
std::optional<Sample> sampleOf(const std::vector<Question>& questions, const MethodResult& result,
                               Metric metric);

// Fractions are written as percentages, with no sign of it, and their differences as points.

/// "22.8"
std::string formatValue(Metric metric, double value);
/// "22.8 [19.9, 25.7]"
std::string formatEstimate(Metric metric, const Estimate& estimate);
/// "+1.2 [−0.4, +2.8]"
std::string formatDifference(Metric metric, const Difference& difference);

} // namespace headway
