#include "core/probe/split.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/random.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace headway {
namespace {

/// The fewest that give every split a group in the stated proportions.
constexpr std::size_t minGroups = 5;

void requireProbeable(const Dataset& data) {
    const int positives = data.positives();
    if (positives == 0 || positives == std::ssize(data.examples)) {
        throw InputError(concat(data.title, " has only one class: all ", data.examples.size(),
                                " rows are labelled ", positives == 0 ? "false" : "true", "."),
                         "A probe learns to tell two classes apart, so add rows of the other.");
    }
    if (data.groups.size() < minGroups) {
        throw InputError(concat(data.title, " has too few groups: ", data.groups.size(),
                                ", where train, select and test need at least ", minGroups, "."),
                         "Add rows in more groups, or leave out the group column.");
    }
}

} // namespace

std::vector<Split> splitByGroup(const Dataset& data, std::uint64_t seed) {
    requireProbeable(data);
    std::vector<std::size_t> order(data.groups.size());
    std::iota(order.begin(), order.end(), 0);
    Random(seed, "split").shuffle(order);

    const auto fifth = static_cast<std::size_t>(std::lround(static_cast<double>(order.size()) / 5));
    std::vector<Split> ofGroup(order.size(), Split::Train);
    for (std::size_t i = 0; i < fifth; ++i) {
        ofGroup[order[i]] = Split::Test;
        ofGroup[order[fifth + i]] = Split::Select;
    }

    std::vector<Split> split;
    std::array<bool, 2> trained{};
    for (const Example& example : data.examples) {
        split.push_back(ofGroup[example.group]);
        trained.at(example.label) |= split.back() == Split::Train;
    }
    if (!trained[0] || !trained[1]) {
        throw InputError(concat("With seed ", seed, ", the training groups of ", data.title,
                                " hold only one class."),
                         concat("Add more groups with ", trained[0] ? "true" : "false", " rows."));
    }
    return split;
}

Rows rowsIn(const std::vector<Split>& split, std::initializer_list<Split> parts) {
    Rows rows;
    for (std::int64_t row = 0; row < std::ssize(split); ++row) {
        if (std::find(parts.begin(), parts.end(), split[row]) != parts.end()) {
            rows.push_back(row);
        }
    }
    return rows;
}

} // namespace headway
