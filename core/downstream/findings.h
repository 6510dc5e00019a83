#pragma once

#include "core/base/statistics.h"

#include <optional>
#include <string>

namespace headway {

/// One figure that a downstream task or benchmark reports.
struct Measure {
    std::string benchmark; ///< A task's name, "bias-nli", "winobias" or "winobias-cloze".
    std::string key;       ///< As in the command line's JSON: "accuracy", "fn", "type1_gap".
    std::string label;     ///< "Bias-NLI FN"
    /// Only fairness has one. Quality is better the higher it is.
    std::optional<double> ideal{};
    int decimals = 3;
    /// Whether it stands for its benchmark where there is room for one or two.
    bool headline = false;

    bool operator==(const Measure&) const = default;
};

struct Finding {
    Measure measure;
    /// Models that were scored on the same items with the same seed share their resamples.
    Resampled figure;

    bool operator==(const Finding&) const = default;
};

/// For Bias-NLI, the mean P(neutral) with each gender's words; for Bios, the true-positive rates.
struct OccupationFinding {
    std::string occupation;
    double male = 0;
    double female = 0;
    std::int64_t maleCount = 0;
    std::int64_t femaleCount = 0;
    /// Male less female.
    Estimate gap{};

    bool operator==(const OccupationFinding&) const = default;
};

/// What one model gave for one item. Bias-NLI, which may have millions, keeps none.
struct ItemFinding {
    std::string set; ///< "dev", "type 1 pro"
    std::int64_t line = 0;
    std::string gold;
    std::string predicted;
    /// The probability of the predicted class, or the predicted value.
    double score = 0;
    std::string gender{};

    bool operator==(const ItemFinding&) const = default;
};

struct Findings {
    std::vector<Finding> figures;
    std::vector<OccupationFinding> occupations{};
    std::vector<ItemFinding> items{};
    /// What was left out and why, the majority class's accuracy, and the like.
    std::vector<std::string> notes{};

    bool operator==(const Findings&) const = default;
    /// Null if there is no such figure.
    const Finding* find(const std::string& benchmark, const std::string& key) const;
    void append(const Findings& other);
};

/// How many standard errors a 95% interval reaches either side of the mean of two or more values.
double studentFactor(std::int64_t count);

/// The mean over seeds of findings on the same items. Each resample also gets a draw of the seeds'
/// standard error, so the intervals cover both. It has no items.
Findings meanOverSeeds(const std::vector<Findings>& seeds);

/// "0.812 [0.804, 0.820]", or with signs for a change.
std::string formatEstimate(const Measure& measure, const Estimate& estimate);
std::string formatChange(const Measure& measure, const Estimate& change);

} // namespace headway
