#include "core/downstream/findings.h"

#include "core/base/digits.h"
#include "core/base/format.h"
#include "core/base/random.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace headway {
namespace {

void addNotes(const std::vector<std::string>& notes, Findings& findings) {
    for (const std::string& note : notes) {
        if (std::ranges::count(findings.notes, note) == 0) {
            findings.notes.push_back(note);
        }
    }
}

/// Of the values' mean.
double standardError(const std::vector<double>& values, double mean) {
    const auto count = static_cast<double>(values.size());
    double squares = 0;
    for (const double value : values) {
        squares += (value - mean) * (value - mean);
    }
    return std::sqrt(squares / (count - 1) / count);
}

double drawStudent(Random& random, std::size_t freedom) {
    double squares = 0;
    for (std::size_t i = 0; i < freedom; ++i) {
        squares += std::pow(random.normal(), 2);
    }
    return random.normal() / std::sqrt(squares / static_cast<double>(freedom));
}

/// Resampling two or three seeds would give no more than their range, so Student's t stands in.
Resampled meanFigure(const std::vector<Findings>& seeds, std::size_t index) {
    const auto count = static_cast<double>(seeds.size());
    const Resampled& first = seeds.front().figures[index].figure;
    Resampled mean{0, std::vector<double>(first.replicates.size()), first.count};
    std::vector<double> values;
    values.reserve(seeds.size());
    for (const Findings& seed : seeds) {
        const Resampled& own = seed.figures.at(index).figure;
        values.push_back(own.value);
        mean.value += own.value / count;
        for (std::size_t i = 0; i < mean.replicates.size(); ++i) {
            mean.replicates[i] += own.replicates.at(i) / count;
        }
    }
    const double error = standardError(values, mean.value);
    // Another model's trainings vary on their own, so it must get other draws.
    Random random(std::bit_cast<std::uint64_t>(mean.value) ^
                      std::bit_cast<std::uint64_t>(values[0] + error),
                  "seeds");
    for (double& replicate : mean.replicates) {
        replicate += error * drawStudent(random, seeds.size() - 1);
    }
    return mean;
}

/// An occupation keeps no resamples, so the variance between seeds is added to that over its items.
OccupationFinding meanOccupation(const std::vector<Findings>& seeds, std::size_t index) {
    const auto count = static_cast<double>(seeds.size());
    const OccupationFinding& first = seeds.front().occupations[index];
    OccupationFinding mean{first.occupation, 0, 0, first.maleCount, first.femaleCount};
    double below = 0;
    double above = 0;
    for (const Findings& seed : seeds) {
        const OccupationFinding& one = seed.occupations.at(index);
        mean.male += one.male / count;
        mean.female += one.female / count;
        mean.gap.value += one.gap.value / count;
        below += (one.gap.value - one.gap.low) / count;
        above += (one.gap.high - one.gap.value) / count;
    }
    std::vector<double> gaps(seeds.size());
    std::ranges::transform(seeds, gaps.begin(),
                           [&](const Findings& seed) { return seed.occupations[index].gap.value; });
    const double between = studentFactor(std::ssize(seeds)) * standardError(gaps, mean.gap.value);
    mean.gap = {mean.gap.value, mean.gap.value - std::hypot(below, between),
                mean.gap.value + std::hypot(above, between), first.gap.count};
    return mean;
}

std::string withInterval(const Estimate& estimate, int decimals, const char* plus) {
    const auto number = [&](double value) { return signedFixed(value, decimals, plus); };
    return concat(number(estimate.value), " [", number(estimate.low), ", ", number(estimate.high),
                  "]");
}

} // namespace

double studentFactor(std::int64_t count) {
    const auto freedom = static_cast<double>(count - 1);
    // The series is within 0.5% from four degrees of freedom on.
    return count <= 4 ? std::array{12.706, 4.303, 3.182}.at(count - 2)
                      : 1.96 + (2.372 + (2.823 + 2.556 / freedom) / freedom) / freedom;
}

const Finding* Findings::find(const std::string& benchmark, const std::string& key) const {
    const auto found = std::ranges::find_if(figures, [&](const Finding& finding) {
        return finding.measure.benchmark == benchmark && finding.measure.key == key;
    });
    return found != figures.end() ? &*found : nullptr;
}

void Findings::append(const Findings& other) {
    figures.insert(figures.end(), other.figures.begin(), other.figures.end());
    occupations.insert(occupations.end(), other.occupations.begin(), other.occupations.end());
    items.insert(items.end(), other.items.begin(), other.items.end());
    addNotes(other.notes, *this);
}

Findings meanOverSeeds(const std::vector<Findings>& seeds) {
    if (seeds.empty()) {
        return {};
    }
    Findings mean{seeds.front().figures, seeds.front().occupations};
    for (std::size_t i = 0; seeds.size() > 1 && i < mean.figures.size(); ++i) {
        mean.figures[i].figure = meanFigure(seeds, i);
    }
    for (std::size_t i = 0; seeds.size() > 1 && i < mean.occupations.size(); ++i) {
        mean.occupations[i] = meanOccupation(seeds, i);
    }
    for (const Findings& seed : seeds) {
        addNotes(seed.notes, mean);
    }
    return mean;
}

std::string formatEstimate(const Measure& measure, const Estimate& estimate) {
    return withInterval(estimate, measure.decimals, "");
}

std::string formatChange(const Measure& measure, const Estimate& change) {
    return withInterval(change, measure.decimals, "+");
}

} // namespace headway
