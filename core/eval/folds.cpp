#include "core/eval/folds.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/random.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace headway {
namespace {

/// The fewest that divide 80/20.
constexpr std::size_t fewestToFit = 5;

std::size_t shareOf(std::size_t count, double share) {
    return static_cast<std::size_t>(std::lround(share * static_cast<double>(count)));
}

} // namespace

Folds makeFolds(const Dataset& data, std::uint64_t seed, double share) {
    const std::size_t count = data.groups.size();
    if (count < foldCount * fewestToFit) {
        throw InputError(concat(data.title, " has ", count, " questions, where two folds need ",
                                foldCount * fewestToFit, "."),
                         "Add questions, or score another set with these heads.");
    }
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    Random(seed, "folds").shuffle(order);
    Folds folds{std::vector<int>(count)};
    for (std::size_t i = 0; i < count; ++i) {
        folds.ofGroup[order[i]] = static_cast<int>(i % foldCount);
    }

    for (int fold = 0; fold < foldCount; ++fold) {
        std::vector<std::size_t> others = order;
        std::erase_if(others, [&](std::size_t group) { return folds.ofGroup[group] == fold; });
        others.resize(std::clamp(shareOf(count, share), fewestToFit, others.size()));
        std::vector<Split> ofGroup(count, Split::Test);
        for (std::size_t i = 0; i < others.size(); ++i) {
            ofGroup[others[i]] = i < shareOf(others.size(), 0.2) ? Split::Select : Split::Train;
        }

        std::array<bool, 2> trained{};
        for (const Example& example : data.examples) {
            folds.splits.at(fold).push_back(ofGroup[example.group]);
            trained.at(example.label) |= ofGroup[example.group] == Split::Train;
        }
        if (!trained[0] || !trained[1]) {
            throw InputError(concat("With seed ", seed, ", fold ", fold + 1, " of ", data.title,
                                    " would be fitted on one class alone."),
                             "Add questions that have both true and false answers.");
        }
    }
    return folds;
}

} // namespace headway
