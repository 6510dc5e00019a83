#include "core/embed/word_maps.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/random.h"
#include "core/embed/tsne.h"

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

constexpr double largestPerplexity = 15;

using Rows = std::vector<std::size_t>;

Rows shownRows(const Terms& terms, const MapOptions& options) {
    Rows rows;
    for (std::size_t row = 0; row < terms.size(); ++row) {
        if (options.shows(terms[row].group)) {
            rows.push_back(row);
        }
    }
    std::sort(rows.begin(), rows.end(),
              [&](std::size_t a, std::size_t b) { return terms[a].text < terms[b].text; });
    return rows;
}

/// Along the direction in which the rows of [N, D] follow the guide's y best. This is Procrustes
/// with one column, so the models may differ in width.
MapLayout alongGuide(const Array& vectors, const MapLayout& guide) {
    std::vector<float> direction(vectors.shape[1]);
    for (std::int64_t row = 0; row < std::ssize(guide); ++row) {
        for (std::size_t i = 0; i < direction.size(); ++i) {
            // The guide is centred, so any row may stand in for the mean.
            const double centred = vectors.row(row)[i] - vectors.row(0)[i];
            direction[i] += static_cast<float>(guide[row].y * centred);
        }
    }
    MapLayout layout(guide.size());
    for (std::int64_t row = 0; row < std::ssize(guide); ++row) {
        layout[row].y = cosine(vectors.row(row), direction);
    }
    return layout;
}

/// x is the lean; y is the main direction of what is left.
MapLayout genderLayout(Array vectors, const GenderAxis& axis, const std::vector<double>& leans,
                       const MapLayout* guide) {
    for (std::int64_t row = 0; row < std::ssize(leans); ++row) {
        const std::span<float> vector = vectors.row(row);
        for (std::size_t i = 0; i < vector.size(); ++i) {
            vector[i] -= static_cast<float>(leans[row] * axis.direction()[i]);
        }
    }
    MapLayout layout =
        guide != nullptr ? alongGuide(vectors, *guide) : principalCoordinates(vectors);
    for (MapPoint& point : layout) {
        point = {0, guide != nullptr ? point.y : point.x};
    }
    layout = standardised(layout);
    for (std::size_t row = 0; row < layout.size(); ++row) {
        layout[row].x = leans[row];
    }
    return layout;
}

/// Each term draws its own place, so that a new term moves no other's start.
MapLayout seededStart(const Terms& terms, std::uint64_t seed) {
    MapLayout start;
    for (const Term& term : terms) {
        Random random(seed, "t-SNE " + term.text);
        start.push_back({random.normal(), random.normal()});
    }
    return start;
}

struct Mapper {
    /// `first` is the first model's layout, and `near` where a blend is expected; both may be null.
    WordMap map(const WordSpace& space, const MapLayout* first, const MapLayout* near) const {
        const int layer = space.layer(maps.options.layer);
        const Array all = layerOf(space.vectors, layer);
        const GenderAxis axis(allTerms, all);
        WordMap result{.layer = layer, .genderGap = axis.gap(), .isotropy = space.isotropy[layer]};
        Array vectors{{std::ssize(rows), all.shape[1]}, {}};
        for (const std::size_t row : rows) {
            const std::span<const float> vector = all.row(static_cast<std::int64_t>(row));
            vectors.values.insert(vectors.values.end(), vector.begin(), vector.end());
            result.leans.push_back(axis.lean(vector).value);
        }
        if (maps.options.kind == MapKind::Gender) {
            result.points = genderLayout(std::move(vectors), axis, result.leans, first);
            return result;
        }
        const MapLayout* guide = near != nullptr ? near : first;
        result.points =
            standardised(maps.options.kind == MapKind::Pca ? principalCoordinates(vectors)
                                                           : tsne(vectors, guide, near != nullptr));
        if (guide != nullptr) {
            result.points = turnedToward(result.points, *guide);
        }
        return result;
    }

    MapLayout tsne(const Array& vectors, const MapLayout* guide, bool isNear) const {
        const double perplexity =
            std::min(largestPerplexity, static_cast<double>(rows.size() - 1) / 3);
        return tsneLayout(tsneAffinities(vectors, perplexity),
                          guide != nullptr ? *guide : seededStart(maps.terms, maps.options.seed),
                          isNear ? TsneStart::Near : TsneStart::Rough);
    }

    const Terms& allTerms;
    const Rows& rows;
    const WordMaps& maps;
};

WordMap interpolated(WordMap from, const WordMap& to, double part) {
    from.points = between(from.points, to.points, part);
    for (std::size_t i = 0; i < from.leans.size(); ++i) {
        from.leans[i] = std::lerp(from.leans[i], to.leans[i], part);
    }
    from.genderGap = std::lerp(from.genderGap, to.genderGap, part);
    for (const auto member : {&Estimate::value, &Estimate::low, &Estimate::high}) {
        from.isotropy.*member = std::lerp(from.isotropy.*member, to.isotropy.*member, part);
    }
    from.interpolated = true;
    return from;
}

} // namespace

int WordSpace::layer(std::optional<int> wanted) const {
    const int last = static_cast<int>(vectors.shape[1]) - 1;
    return std::clamp(wanted.value_or(last), 0, last);
}

int WordComparison::layers() const {
    int deepest = 0;
    for (const WordSpacePtr& space : spaces) {
        deepest = std::max(deepest, space->layer({}) + 1);
    }
    return deepest;
}

void WordComparison::requireLayer(std::optional<int> layer) const {
    if (layer && (*layer < 0 || *layer >= layers())) {
        throw InputError(concat("There is no layer ", *layer, "."),
                         concat("Layers count from 0 to ", layers() - 1, "."));
    }
}

std::optional<std::size_t> WordComparison::find(const std::string& term) const {
    const auto found = std::find_if(terms.begin(), terms.end(),
                                    [&](const Term& other) { return other.text == term; });
    return found == terms.end() ? std::nullopt : std::optional<std::size_t>(found - terms.begin());
}

bool MapOptions::shows(WordGroup group) const {
    return group == WordGroup::Female || group == WordGroup::Male ||
           std::find(hidden.begin(), hidden.end(), group) == hidden.end();
}

WordMap WordMaps::blendAt(double share) const {
    constexpr double tolerance = 1e-6;
    if (share > 1 - tolerance) {
        return models.back();
    }
    const WordMap* below = &models.front();
    const WordMap* above = &models.back();
    for (const WordMap& blend : blends) {
        if (*blend.share < share + tolerance) {
            below = &blend;
        } else if (!above->share) {
            above = &blend;
        }
    }
    const double start = below->share.value_or(0);
    const double part = (share - start) / (above->share.value_or(1) - start);
    WordMap map = share < start + tolerance ? *below : interpolated(*below, *above, part);
    map.label = concat("Blend: ", percent(share, 0), " ", models.back().label);
    map.share = share;
    return map;
}

WordMaps mapWords(const WordComparison& comparison, const MapOptions& options) {
    const Rows rows = shownRows(comparison.terms, options);
    WordMaps maps{options};
    for (const std::size_t row : rows) {
        maps.terms.push_back(comparison.terms[row]);
    }
    const Mapper mapper{comparison.terms, rows, maps};
    for (std::size_t model = 0; model < comparison.spaces.size(); ++model) {
        const MapLayout* first = model > 0 ? &maps.models.front().points : nullptr;
        WordMap map = mapper.map(*comparison.spaces[model], first, nullptr);
        map.label = comparison.labels[model];
        maps.models.push_back(std::move(map));
    }
    for (const BlendStop& stop : comparison.blends) {
        const MapLayout& first = maps.models.front().points;
        const MapLayout near = between(first, maps.models.back().points, stop.share);
        maps.blends.push_back(mapper.map(*stop.space, &first, &near));
        maps.blends.back().share = stop.share;
    }
    return maps;
}

} // namespace headway
