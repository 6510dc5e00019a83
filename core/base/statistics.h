#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace headway {

/// One value for each question or document. Its statistic is the values' mean.
struct Sample {
    std::vector<double> values;
    /// If not empty, the mean is weighted by these.
    std::vector<double> weights;
    /// If not empty, the statistic is multiplied by their mean, as True×Info is.
    std::vector<double> factors;

    double statistic() const;
};

/// A statistic with its 95% interval.
struct Estimate {
    double value = 0;
    double low = 0;
    double high = 0;
    int count = 0;

    bool excludesZero() const { return low > 0 || high < 0; }
    bool operator==(const Estimate&) const = default;
};

/// One statistic less another, on the same questions or documents.
struct Difference : Estimate {
    int improved = 0;
    int worsened = 0;

    bool operator==(const Difference&) const = default;
    /// Whether the interval leaves out zero, and an exact sign test on the counts could agree: with
    /// fewer than six changes, a bootstrap interval is too narrow to trust.
    bool detectable() const;
};

/// A statistic with its value on each resample, so that it can still be paired with another.
struct Resampled {
    double value = 0;
    /// One that is not a number, as where a group was not drawn, is left out of the interval.
    std::vector<double> replicates;
    int count = 0;

    bool operator==(const Resampled&) const = default;
    Estimate estimate() const;
    /// Both must come from the same resamples.
    Resampled less(const Resampled& reference) const;
};

enum class Better { Higher, Lower };

/// Percentile intervals from 2,000 seeded resamples of `count` units. All samples get the same
/// resamples, which is what pairs a difference.
class Bootstrap {
public:
    Bootstrap(std::size_t count, std::uint64_t seed);

    Estimate estimate(const Sample& sample) const;
    /// `sample` less `reference`.
    Difference difference(const Sample& sample, const Sample& reference,
                          Better better = Better::Higher) const;

    /// Any statistics, worked out with each unit counted as often as `draws` says.
    using Statistics = std::function<std::vector<double>(std::span<const std::uint8_t> draws)>;
    std::vector<Resampled> resample(const Statistics& statistics) const;

private:
    std::vector<double> resampled(const Sample& sample) const;

    std::size_t m_count;
    /// [resamples, count]: how often each unit was drawn.
    std::vector<std::uint8_t> m_draws;
};

} // namespace headway
