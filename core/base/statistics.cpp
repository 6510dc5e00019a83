#include "core/base/statistics.h"

#include "core/base/resampling.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace headway {
namespace {

/// With each unit counted as often as `draws` says.
double statisticOf(const Sample& sample, std::span<const std::uint8_t> draws) {
    const auto mean = [&](const std::vector<double>& values) {
        return std::transform_reduce(values.begin(), values.end(), draws.begin(), 0.0) /
               static_cast<double>(draws.size());
    };
    const double factor = sample.factors.empty() ? 1 : mean(sample.factors);
    if (sample.weights.empty()) {
        return factor * mean(sample.values);
    }
    double sum = 0;
    for (std::size_t i = 0; i < draws.size(); ++i) {
        sum += draws[i] * sample.weights[i] * sample.values[i];
    }
    return factor * sum / static_cast<double>(draws.size()) / mean(sample.weights);
}

Estimate withInterval(double value, std::vector<double> replicates, std::size_t count) {
    std::erase_if(replicates, [](double x) { return std::isnan(x); });
    if (replicates.empty()) {
        replicates.push_back(value);
    }
    std::ranges::sort(replicates);
    const std::size_t tail = replicates.size() / 40;
    return {value, replicates[tail], replicates[replicates.size() - 1 - tail],
            static_cast<int>(count)};
}

} // namespace

double Sample::statistic() const {
    return statisticOf(*this, std::vector<std::uint8_t>(values.size(), 1));
}

bool Difference::detectable() const {
    constexpr int fewestChanges = 6;
    return excludesZero() && improved + worsened >= fewestChanges;
}

Estimate Resampled::estimate() const {
    return withInterval(value, replicates, count);
}

Resampled Resampled::less(const Resampled& reference) const {
    Resampled change{value - reference.value, {}, count};
    std::ranges::transform(replicates, reference.replicates, std::back_inserter(change.replicates),
                           std::minus<>());
    return change;
}

std::vector<std::uint8_t> drawResamples(std::size_t units, const Strata& strata, Random random) {
    std::vector<std::uint8_t> draws(resampleCount * units);
    for (std::size_t start = 0; start < draws.size(); start += units) {
        for (const std::vector<std::size_t>& stratum : strata) {
            for (std::size_t left = stratum.size(); left > 0; --left) {
                ++draws[start + stratum[random.below(stratum.size())]];
            }
        }
    }
    return draws;
}

std::vector<Resampled> onResamples(std::span<const std::uint8_t> draws,
                                   const Bootstrap::Statistics& statistics) {
    const std::size_t units = draws.size() / resampleCount;
    const std::vector<double> values = statistics(std::vector<std::uint8_t>(units, 1));
    std::vector<Resampled> all(values.size(),
                               {0, std::vector<double>(resampleCount), static_cast<int>(units)});
    for (std::size_t i = 0; i < resampleCount; ++i) {
        const std::vector<double> drawn = statistics(draws.subspan(i * units, units));
        for (std::size_t k = 0; k < all.size(); ++k) {
            all[k].value = values[k];
            all[k].replicates[i] = drawn.at(k);
        }
    }
    return all;
}

Bootstrap::Bootstrap(std::size_t count, std::uint64_t seed) : m_count(count) {
    std::vector<std::size_t> all(count);
    std::iota(all.begin(), all.end(), 0);
    m_draws = drawResamples(count, {all}, Random(seed, "bootstrap"));
}

std::vector<double> Bootstrap::resampled(const Sample& sample) const {
    std::vector<double> replicates(resampleCount);
    for (std::size_t i = 0; i < resampleCount; ++i) {
        replicates[i] = statisticOf(sample, std::span(m_draws).subspan(i * m_count, m_count));
    }
    return replicates;
}

std::vector<Resampled> Bootstrap::resample(const Statistics& statistics) const {
    return onResamples(m_draws, statistics);
}

Estimate Bootstrap::estimate(const Sample& sample) const {
    return withInterval(sample.statistic(), resampled(sample), m_count);
}

Difference Bootstrap::difference(const Sample& sample, const Sample& reference,
                                 Better better) const {
    std::vector<double> replicates = resampled(sample);
    std::ranges::transform(replicates, resampled(reference), replicates.begin(), std::minus<>());
    Difference result{
        withInterval(sample.statistic() - reference.statistic(), std::move(replicates), m_count)};

    // Two passes over the same tokens differ by rounding, which is no change.
    constexpr double rounding = 1e-6;
    const auto unit = [](const Sample& of, std::size_t i) {
        return of.values[i] * (of.factors.empty() ? 1 : of.factors[i]);
    };
    for (std::size_t i = 0; i < m_count; ++i) {
        const double change = unit(sample, i) - unit(reference, i);
        if (std::abs(change) > rounding) {
            ++((change > 0) == (better == Better::Higher) ? result.improved : result.worsened);
        }
    }
    return result;
}

} // namespace headway
