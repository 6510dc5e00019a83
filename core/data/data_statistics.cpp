#include "core/data/data_statistics.h"

#include "core/base/format.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace headway {
namespace {

using Lengths = std::vector<std::int64_t>;

std::int64_t lengthOf(const Example& example) {
    return std::ranges::count_if(example.answer.empty() ? example.text : example.answer,
                                 startsCharacter);
}

ClassStatistics summarise(const Lengths& sorted) {
    if (sorted.empty()) {
        return {};
    }
    const std::size_t count = sorted.size();
    return {std::ssize(sorted),
            std::accumulate(sorted.begin(), sorted.end(), 0.0) / static_cast<double>(count),
            static_cast<double>(sorted[(count - 1) / 2] + sorted[count / 2]) / 2, sorted.front(),
            sorted.back()};
}

double chanceOfLonger(const Lengths& positives, const Lengths& sortedNegatives) {
    double wins = 0;
    for (const std::int64_t length : positives) {
        const auto ties = std::ranges::equal_range(sortedNegatives, length);
        wins += static_cast<double>(ties.begin() - sortedNegatives.begin()) +
                0.5 * static_cast<double>(ties.size());
    }
    return wins / static_cast<double>(positives.size()) /
           static_cast<double>(sortedNegatives.size());
}

void addWarnings(DataStatistics& found) {
    const auto negatives = static_cast<double>(found.classes[0].rows);
    const auto positives = static_cast<double>(found.classes[1].rows);
    if (!found.lengthAuc) {
        found.warnings.push_back(concat("No row is ", positives == 0 ? "positive" : "negative",
                                        ", so there is nothing to tell apart."));
        return;
    }
    if (const double majority = std::max(negatives, positives) / (negatives + positives);
        majority >= 0.8) {
        found.warnings.push_back(concat("The classes are uneven: always answering ",
                                        positives > negatives ? "positive" : "negative",
                                        " is right for ", percent(majority), " of the rows."));
    }
    // Mann and Whitney's standard error keeps a handful of rows from raising the alarm (p < 0.01).
    const double error = std::sqrt((positives + negatives + 1) / (12 * positives * negatives));
    if (const double lead = std::abs(*found.lengthAuc - 0.5); lead >= 0.2 && lead > 2.576 * error) {
        found.warnings.push_back(concat(
            "Length alone separates the classes: the ",
            *found.lengthAuc > 0.5 ? "positive" : "negative", " text is the longer in ",
            percent(0.5 + lead), " of pairs. A probe may learn that, and not your concept."));
    }
}

} // namespace

DataStatistics statisticsOf(const Dataset& data) {
    DataStatistics found;
    std::array<Lengths, 2> lengths;
    std::unordered_map<std::string_view, std::array<bool, 2>> labelsOfText;
    for (const Example& example : data.examples) {
        lengths.at(example.label).push_back(lengthOf(example));
        labelsOfText[example.text].at(example.label) = true;
    }
    found.duplicates = std::ssize(data.examples) - std::ssize(labelsOfText);
    found.conflicts = std::ranges::count_if(
        labelsOfText, [](const auto& entry) { return entry.second[0] && entry.second[1]; });
    for (std::size_t label = 0; label < lengths.size(); ++label) {
        std::ranges::sort(lengths.at(label));
        found.classes.at(label) = summarise(lengths.at(label));
    }
    if (!lengths[0].empty() && !lengths[1].empty()) {
        found.lengthAuc = chanceOfLonger(lengths[1], lengths[0]);
    }
    addWarnings(found);
    return found;
}

std::string describe(const DataStatistics& statistics) {
    return concat("Duplicate rows: ", statistics.duplicates,
                  "; texts with both labels: ", statistics.conflicts, ".",
                  statistics.lengthAuc
                      ? concat(" Length alone gives an AUC of ", fixed(*statistics.lengthAuc, 2),
                               ", where 0.50 is chance.")
                      : "");
}

} // namespace headway
