#include "core/debias/gender_directions.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/data/messages.h"
#include "core/model/encoder_weights_torch.h"
#include "core/probe/axes_torch.h"
#include "core/probe/logistic_torch.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/linalg_eigh.h>

#include <algorithm>
#include <numeric>

namespace headway {
namespace {

/// A length below this share of the vectors' is float32's rounding.
constexpr double rounding = 1e-6;
constexpr std::int64_t fewestShown = 10;

/// The rows of `count` twins, as probes have them.
struct LabelledRows {
    explicit LabelledRows(std::int64_t count) : rows(2 * count) {
        std::iota(rows.begin(), rows.end(), 0);
        data.examples.reserve(rows.size());
        for (int row = 0; row < std::ssize(rows); ++row) {
            data.examples.push_back({.label = row % 2, .group = row / 2});
        }
    }

    Score score(const std::vector<float>& margins) const {
        return scoreMargins(margins, data, rows);
    }

    Rows rows;
    Dataset data;
};

} // namespace

GenderDirections principalDirections(const Array& twins, int count) {
    const at::Tensor units = viewOf(twins).to(at::kDouble);
    units.div_(units.norm(2, 2, /*keepdim=*/true).clamp_min_(1e-30));
    // Less their mean, a twin's two vectors are this and its negative.
    const at::Tensor halves = units.select(1, 1).sub(units.select(1, 0)).div_(2);
    const auto [ascending, columns] = at::linalg_eigh(halves.t().mm(halves).div_(halves.size(0)));
    const at::Tensor variance = ascending.flip(0);
    const auto spanned = variance.gt(rounding * rounding).sum().item<std::int64_t>();
    if (spanned < count) {
        throw InputError(concat("The sentences differ from their swaps in only ",
                                counted(spanned, "direction"), ", fewer than the ", count,
                                " to remove."),
                         "Give more sentences, or remove fewer components.");
    }
    const at::Tensor components = columns.flip(1).t().narrow(0, 0, count);
    const at::Tensor largest = components.gather(1, components.abs().argmax(1, /*keepdim=*/true));
    const at::Tensor shares = variance.div(variance.sum());
    const auto* first = shares.const_data_ptr<double>();
    const std::int64_t shown = std::min(spanned, std::max<std::int64_t>(count, fewestShown));
    return {.directions = toArray(components.mul(largest.sign())),
            .variance = std::vector<double>(first, first + shown)};
}

GenderDirections classifierDirections(const Array& twins, std::int64_t heldOut, int rounds,
                                      const Progress& progress) {
    const LabelledRows fitted(twins.shape[0] - heldOut);
    const LabelledRows scored(heldOut);
    const at::Tensor labels = labelsOf(fitted.data, fitted.rows);
    const at::Tensor all = viewOf(twins).to(at::kDouble).flatten(0, 1);
    const at::Tensor train = all.slice(0, 0, std::ssize(fitted.rows)).unsqueeze(0);
    const at::Tensor test = all.slice(0, std::ssize(fitted.rows)).unsqueeze(0);
    const double negligible = rounding * all.norm(2, 1).mean().item<double>();
    all.sub_(train.mean(1));
    at::Tensor scatter = train[0].t().mm(train[0]);

    GenderDirections found;
    at::Tensor directions = all.new_empty({0, all.size(1)});
    for (int round = 0;; ++round) {
        progress.step({"Fitting gender classifiers", round, rounds + 1});
        if (massMeanDirection(train, labels).norm().item<double>() <= negligible) {
            // The best weights are zero; fitted ones would only follow the rounding.
            found.accuracy.push_back(scored.score(std::vector<float>(scored.rows.size())));
            break;
        }
        const LinearProbes classifier = fitLogistic(train, labels, scatter.unsqueeze(0));
        found.accuracy.push_back(scored.score(toArray(classifier.margins(test)).values));
        if (round == rounds) {
            break;
        }
        // The penalty keeps the weights orthogonal to the earlier ones, but for rounding.
        const at::Tensor direction = projectOut(classifier.weights, directions);
        direction.div_(direction.norm());
        directions = at::cat({directions, direction});
        all.addmm_(all.mm(direction.t()), direction, 1, -1);
        scatter = projectOut(projectOut(scatter, direction).t(), direction);
    }
    if (directions.size(0) == 0) {
        throw InputError("The model gives the female and the male sentences one mean already, so "
                         "no linear classifier has a direction to remove.",
                         "Choose other sentences, or another model.");
    }
    found.directions = toArray(directions);
    return found;
}

} // namespace headway
