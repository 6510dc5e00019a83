#include "core/steer/head_effects.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/random.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

namespace headway {
namespace {

/// The first token that depends on the answer.
std::int64_t startOfAnswer(const ExampleFramer& framer, const Example& example, const TokenIds& ids,
                           const std::string& what) {
    Example other = example;
    other.answer = example.answer.starts_with('#') ? "%" : "#";
    other.text.replace(other.text.size() - example.answer.size(), std::string::npos, other.answer);
    return std::ranges::mismatch(ids, framer.atOwnTokens(other, what).ids).in1 - ids.begin();
}

/// With each group counted as often as `draws` says. Not a number if a class was not drawn.
double scoreOf(std::span<const float> values, const ScoredTexts& sample,
               std::span<const std::uint8_t> draws) {
    std::array<double, 2> sums{};
    std::array<double, 2> counts{};
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double weight = draws[sample.groups[i]];
        sums.at(sample.labels[i]) += weight * values[i];
        counts.at(sample.labels[i]) += weight;
    }
    return counts[0] > 0 && counts[1] > 0 ? sums[1] / counts[1] - sums[0] / counts[0] : NAN;
}

} // namespace

Rows sampleRowPairs(const Dataset& data, const std::vector<Split>& split, Split part, int groups,
                    std::uint64_t seed) {
    std::map<int, std::array<Rows, 2>> rowsOfGroup;
    for (const std::int64_t row : rowsIn(split, {part})) {
        rowsOfGroup[data.examples[row].group].at(data.examples[row].label).push_back(row);
    }
    std::vector<const std::array<Rows, 2>*> order;
    order.reserve(rowsOfGroup.size());
    for (const auto& [group, byLabel] : rowsOfGroup) {
        order.push_back(&byLabel);
    }
    Random random(seed, "row pairs");
    random.shuffle(order);
    order.resize(std::min<std::size_t>(order.size(), groups));
    Rows sample;
    for (const std::array<Rows, 2>* byLabel : order) {
        for (const Rows& rows : *byLabel) {
            if (!rows.empty()) {
                sample.push_back(rows[random.below(rows.size())]);
            }
        }
    }
    return sample;
}

ScoredTexts scoredTexts(const ExampleFramer& framer, const Dataset& data, const Rows& rows) {
    ScoredTexts sample;
    int lastGroup = -1;
    for (const std::int64_t row : rows) {
        const Example& example = data.examples[row];
        const std::string what = concat("Text ", row + 1, " of ", data.title);
        PooledText text = framer.atOwnTokens(example, what);
        const bool isAnswer = !example.question.empty() && !example.answer.empty() &&
                              example.text.ends_with(example.answer);
        const std::int64_t first = std::max<std::int64_t>(
            1, isAnswer ? startOfAnswer(framer, example, text.ids, what) : text.read.front());
        if (first < std::ssize(text.ids)) {
            sample.groups.push_back(sample.groupCount() - (example.group == lastGroup ? 1 : 0));
            sample.labels.push_back(example.label);
            sample.texts.push_back({std::move(text.ids), first});
            lastGroup = example.group;
        }
    }
    return sample;
}

std::vector<HeadChange> meanAblations(const Decoder& decoder, const ScoredTexts& sample,
                                      const Progress& progress) {
    std::vector<PooledText> texts;
    for (const Continuation& text : sample.texts) {
        std::vector<std::int64_t> read(text.ids.size() - text.first);
        std::iota(read.begin(), read.end(), text.first - 1);
        texts.push_back({{text.ids.begin(), text.ids.end() - 1}, std::move(read)});
    }
    if (texts.empty()) {
        throw InputError("The training texts have no token to predict.", "Probe longer texts.");
    }
    const Array means = capturePooled(decoder, texts, "Reading the heads' means", progress);
    const HeadGrid& grid = decoder.spec().grid;
    std::vector<HeadChange> changes;
    for (int index = 0; index < grid.count(); ++index) {
        std::vector<float> mean(grid.width);
        const std::span<const float> values = means.row(index);
        for (std::size_t i = 0; i < values.size(); ++i) {
            mean[i % mean.size()] += values[i] / static_cast<float>(texts.size());
        }
        changes.push_back({grid.at(index), std::move(mean), true});
    }
    return changes;
}

std::vector<HeadChange> singleShifts(const HeadGrid& grid, const Directions& directions,
                                     double alpha) {
    std::vector<HeadChange> changes;
    for (int index = 0; index < grid.count(); ++index) {
        std::vector<float> shift(grid.width);
        std::ranges::transform(directions.theta.row(index), shift.begin(), [&](float value) {
            return static_cast<float>(alpha * directions.sigma[index] * value);
        });
        changes.push_back({grid.at(index), std::move(shift)});
    }
    return changes;
}

HeadEffects measureEffects(const Decoder& decoder, const ScoredTexts& sample, Site site,
                           const std::vector<HeadChange>& changes, std::uint64_t seed,
                           const Progress& progress) {
    if (std::ranges::count(sample.labels, 0) == 0 || std::ranges::count(sample.labels, 1) == 0) {
        throw InputError(concat("The ", sample.groupCount(),
                                " test groups that were drawn do not hold "
                                "texts of both classes."),
                         "Draw more groups, or probe more data.");
    }
    const Array scores = scoresUnderChanges(decoder, sample.texts, site, changes, progress);
    if (!std::ranges::all_of(scores.values, [](float x) { return std::isfinite(x); })) {
        throw Error("The model gave scores that are not finite.", "Use a smaller α, and float32.");
    }
    const std::vector<Resampled> resampled =
        Bootstrap(sample.groupCount(), seed).resample([&](std::span<const std::uint8_t> draws) {
            std::vector<double> values(scores.shape[0]);
            for (std::int64_t i = 0; i < scores.shape[0]; ++i) {
                values[i] = scoreOf(scores.row(i), sample, draws);
            }
            return values;
        });
    HeadEffects result{resampled.front().value};
    for (const Resampled& changed : std::span(resampled).subspan(1)) {
        result.effects.push_back(changed.less(resampled.front()).estimate());
    }
    return result;
}

} // namespace headway
