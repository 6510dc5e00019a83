#include "core/downstream/findings.h"

#include "core/base/format.h"
#include "core/base/random.h"

#include <algorithm>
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

Resampled meanFigure(const std::vector<Findings>& seeds, std::size_t index) {
    const auto count = static_cast<double>(seeds.size());
    const Resampled& first = seeds.front().figures[index].figure;
    Resampled mean{0, std::vector<double>(first.replicates.size()), first.count};
    for (const Findings& seed : seeds) {
        mean.value += seed.figures.at(index).figure.value / count;
    }
    Random random(0, "seeds");
    for (std::size_t i = 0; i < mean.replicates.size(); ++i) {
        for (std::size_t draw = 0; draw < seeds.size(); ++draw) {
            const Findings& seed = seeds[random.below(seeds.size())];
            mean.replicates[i] += seed.figures[index].figure.replicates.at(i) / count;
        }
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
    double squares = 0;
    for (const Findings& seed : seeds) {
        squares += std::pow(seed.occupations[index].gap.value - mean.gap.value, 2);
    }
    const double between = 1.96 * std::sqrt(squares) / count;
    mean.gap = {mean.gap.value, mean.gap.value - std::hypot(below, between),
                mean.gap.value + std::hypot(above, between), first.gap.count};
    return mean;
}

std::string withInterval(const Estimate& estimate, int decimals, const char* plus) {
    const auto number = [&](double value) {
        const std::string digits = fixed(std::abs(value), decimals);
        const bool isZero = digits.find_first_of("123456789") == std::string::npos;
        return concat(isZero ? "" : (value < 0 ? "−" : plus), digits);
    };
    return concat(number(estimate.value), " [", number(estimate.low), ", ", number(estimate.high),
                  "]");
}

} // namespace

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
