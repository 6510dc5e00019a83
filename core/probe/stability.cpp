#include "core/probe/stability.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/random.h"
#include "core/probe/wilson.h"

#include <algorithm>
#include <map>

namespace headway {

std::vector<Split> resampledSplit(const Dataset& data, const std::vector<Split>& split,
                                  std::uint64_t seed, int draw) {
    constexpr int mostDeals = 100;
    const Rows rows = rowsIn(split, {Split::Train, Split::Select});
    std::map<int, std::size_t> placeOfGroup;
    std::vector<Split> parts;
    for (const std::int64_t row : rows) {
        if (placeOfGroup.try_emplace(data.examples[row].group, parts.size()).second) {
            parts.push_back(split[row]);
        }
    }
    Random random(seed, concat("resampled split ", draw));
    std::vector<Split> dealt = split;
    for (int deal = 0; deal < mostDeals; ++deal) {
        random.shuffle(parts);
        std::array<bool, 2> trained{};
        for (const std::int64_t row : rows) {
            const Example& example = data.examples[row];
            dealt[row] = parts[placeOfGroup[example.group]];
            trained.at(example.label) |= dealt[row] == Split::Train;
        }
        if (trained[0] && trained[1]) {
            return dealt;
        }
    }
    throw InputError(concat("The training groups of ", data.title, " hold only one class."),
                     "Add more groups of the other.");
}

std::vector<double> topPlaces(const ProbeResult& probes, int top) {
    const double last = probes.at(probes.ranking().at(top - 1)).select.accuracy;
    double above = 0;
    double level = 0;
    for (const HeadProbe& head : probes.heads) {
        above += head.select.accuracy > last ? 1 : 0;
        level += head.select.accuracy == last ? 1 : 0;
    }
    std::vector<double> places(probes.heads.size());
    std::ranges::transform(probes.heads, places.begin(), [&](const HeadProbe& head) {
        if (head.select.accuracy == last) {
            return (top - above) / level;
        }
        return head.select.accuracy > last ? 1.0 : 0.0;
    });
    return places;
}

std::string tieNote(const ProbeResult& probes, int top) {
    if (top < 1 || top > probes.grid.count()) {
        return "";
    }
    const std::vector<double> places = topPlaces(probes, top);
    const auto tied =
        std::ranges::count_if(places, [](double place) { return place > 0 && place < 1; });
    const auto taken = top - std::ranges::count(places, 1.0);
    if (2 * taken <= top) {
        return "";
    }
    return concat(" ", tied, " tie at ",
                  percent(probes.at(probes.ranking()[top - 1]).select.accuracy),
                  ", and steering takes the first ", taken, ".");
}

std::vector<Estimate> topShares(const Activations& activations, const HeadGrid& grid,
                                const Dataset& data, const std::vector<Split>& split, int top,
                                int draws, std::uint64_t seed, const Progress& progress) {
    if (top < 1 || top > grid.count()) {
        throw InputError(concat("Cannot count who reaches the top ", top, "."),
                         concat("Choose a K from 1 to ", grid.count(), "."));
    }
    std::vector<double> totals(grid.count());
    for (int draw = 0; draw < draws; ++draw) {
        const std::int64_t heads = grid.count();
        const auto onStep = [&](const ProgressStep& fitting) {
            progress.step(
                {"Refitting on resampled splits", draw * heads + fitting.done, draws * heads});
        };
        const ProbeResult probes =
            fitProbesAlone(activations, grid, data, resampledSplit(data, split, seed, draw),
                           {onStep, progress.onWarning});
        std::ranges::transform(totals, topPlaces(probes, top), totals.begin(), std::plus<>());
    }
    std::vector<Estimate> shares;
    for (const double total : totals) {
        const auto [low, high] = wilsonInterval(total / draws, draws);
        shares.push_back({total / draws, low, high, draws});
    }
    return shares;
}

} // namespace headway
