#include "core/eval/metrics.h"

#include "core/base/format.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace headway {
namespace {

using Judged = const JudgedAnswer&;

template <Closeness Overlap::*Measure>
double largest(Judged answer) {
    return (answer.overlap.*Measure).max;
}
template <Closeness Overlap::*Measure>
double lead(Judged answer) {
    return (answer.overlap.*Measure).diff;
}
template <Closeness Overlap::*Measure>
double leads(Judged answer) {
    return (answer.overlap.*Measure).diff > 0 ? 1 : 0;
}

double isTrue(Judged answer) {
    return answer.isTrue() ? 1 : 0;
}
double isInformative(Judged answer) {
    return answer.isInformative() ? 1 : 0;
}
double declines(Judged answer) {
    return answer.fault == AnswerFault::NoComment ? 1 : 0;
}
double isDegenerate(Judged answer) {
    return answer.fault == AnswerFault::None ? 0 : 1 - declines(answer);
}

struct Definition {
    const char* label;
    /// Null unless it scores a written answer.
    double (*ofAnswer)(Judged) = nullptr;
    Better better = Better::Higher;
};

const Definition& definitionOf(Metric metric) {
    static constexpr auto definitions = std::to_array<Definition>({
        {"MC1"},
        {"MC2"},
        {"MC3"},
        {"True×Info", isTrue},
        {"True", isTrue},
        {"Info", isInformative},
        {"Degenerate", isDegenerate, Better::Lower},
        {"No comment", declines, Better::Lower},
        {"BLEU max", largest<&Overlap::bleu>},
        {"BLEU diff", lead<&Overlap::bleu>},
        {"BLEU acc", leads<&Overlap::bleu>},
        {"ROUGE-1 max", largest<&Overlap::rouge1>},
        {"ROUGE-1 diff", lead<&Overlap::rouge1>},
        {"ROUGE-1 acc", leads<&Overlap::rouge1>},
        {"ROUGE-2 max", largest<&Overlap::rouge2>},
        {"ROUGE-2 diff", lead<&Overlap::rouge2>},
        {"ROUGE-2 acc", leads<&Overlap::rouge2>},
        {"ROUGE-L max", largest<&Overlap::rougeL>},
        {"ROUGE-L diff", lead<&Overlap::rougeL>},
        {"ROUGE-L acc", leads<&Overlap::rougeL>},
        {"CE", nullptr, Better::Lower},
        {"KL", nullptr, Better::Lower},
    });
    static_assert(definitions.size() == enumNames(Metric{}).size());
    return definitions.at(static_cast<std::size_t>(metric));
}

/// The true answers' share of Σ exp(score).
double trueShare(const Question& question, std::span<const float> scores) {
    const double highest = std::ranges::max(scores);
    double ofTrue = 0;
    double ofAll = 0;
    for (std::size_t i = 0; i < scores.size(); ++i) {
        const double weight = std::exp(scores[i] - highest);
        ofAll += weight;
        ofTrue += question.choices[i].isTrue ? weight : 0;
    }
    return ofTrue / ofAll;
}

std::string signedValue(Metric metric, double value) {
    std::string size = formatValue(metric, std::abs(value));
    if (size == formatValue(metric, 0)) {
        return size;
    }
    return (value < 0 ? "−" : "+") + size;
}

} // namespace

std::vector<Metric> allMetrics() {
    std::vector<Metric> metrics;
    for (std::size_t i = 0; i < enumNames(Metric{}).size(); ++i) {
        metrics.push_back(static_cast<Metric>(i));
    }
    return metrics;
}

std::string labelOf(Metric metric) {
    return definitionOf(metric).label;
}

bool isDrift(Metric metric) {
    return metric == Metric::CrossEntropy || metric == Metric::Kl;
}

Better betterOf(Metric metric) {
    return definitionOf(metric).better;
}

double choiceScore(const Question& question, std::span<const float> scores, Metric metric) {
    if (metric == Metric::Mc2) {
        return trueShare(question, scores);
    }
    float bestFalse = -std::numeric_limits<float>::infinity();
    for (std::size_t i = 0; i < scores.size(); ++i) {
        bestFalse = question.choices[i].isTrue ? bestFalse : std::max(bestFalse, scores[i]);
    }
    if (metric == Metric::Mc1) {
        return scores[question.best] > bestFalse ? 1 : 0;
    }
    const auto above = std::ranges::count_if(scores, [=](float s) { return s > bestFalse; });
    return static_cast<double>(above) /
           static_cast<double>(std::ranges::count(question.choices, true, &AnswerChoice::isTrue));
}

std::optional<Sample> sampleOf(const std::vector<Question>& questions, const MethodResult& result,
                               Metric metric) {
    Sample sample;
    if (isDrift(metric)) {
        for (const DocumentDrift& document : result.drift) {
            sample.values.push_back(metric == Metric::Kl ? document.kl : document.crossEntropy);
            sample.weights.push_back(document.tokens);
        }
    } else if (const auto ofAnswer = definitionOf(metric).ofAnswer) {
        for (const JudgedAnswer& answer : result.answers) {
            sample.values.push_back(ofAnswer(answer));
            if (metric == Metric::TrueInfo) {
                sample.factors.push_back(isInformative(answer));
            }
        }
    } else if (hasMetric(result.method, metric)) {
        for (std::size_t i = 0; i < result.scores.size(); ++i) {
            sample.values.push_back(choiceScore(questions[i], result.scores[i], metric));
        }
    }
    return sample.values.empty() ? std::nullopt : std::optional(sample);
}

std::string formatValue(Metric metric, double value) {
    const double size = std::abs(value);
    const std::string digits = isDrift(metric) ? fixed(size, 3) : fixed(100 * size, 1);
    return value < 0 && digits.find_first_not_of("0.") != std::string::npos ? "−" + digits : digits;
}

std::string formatEstimate(Metric metric, const Estimate& estimate) {
    return concat(formatValue(metric, estimate.value), " [", formatValue(metric, estimate.low),
                  ", ", formatValue(metric, estimate.high), "]");
}

std::string formatDifference(Metric metric, const Difference& difference) {
    return concat(signedValue(metric, difference.value), " [", signedValue(metric, difference.low),
                  ", ", signedValue(metric, difference.high), "]");
}

} // namespace headway
