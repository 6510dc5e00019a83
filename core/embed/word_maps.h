#pragma once

#include "core/embed/geometry.h"
#include "core/embed/layout.h"

#include <memory>
#include <optional>

// Maps of the same terms in several models, in coordinates that can be compared.

namespace headway {

/// The terms as one model, or one blend of two, sees them.
struct WordSpace {
    Array vectors;                  ///< [terms, L, D]
    std::vector<Estimate> isotropy; ///< [L]: the mean cosine between unrelated sentences.

    /// A model that is too shallow for the layer gives its last one, as does an empty choice.
    int layer(std::optional<int> wanted) const;
};
using WordSpacePtr = std::shared_ptr<const WordSpace>;

/// The weights (1 − share)·first + share·last, of a comparison's models.
struct BlendStop {
    double share = 0;
    WordSpacePtr space;
};

struct WordComparison {
    Terms terms;
    std::vector<std::string> labels; ///< Of the models.
    std::vector<WordSpacePtr> spaces;
    std::vector<BlendStop> blends; ///< Strictly between 0 and 1, in order.

    /// Of the deepest model.
    int layers() const;
    /// Throws InputError unless some model has it.
    void requireLayer(std::optional<int> layer) const;
    std::optional<std::size_t> find(const std::string& term) const;
};

enum class MapKind { Gender, Pca, Tsne };
constexpr auto enumNames(MapKind /*tag*/) {
    return std::array{"gender", "pca", "tsne"};
}

struct MapOptions {
    MapKind kind = MapKind::Gender;
    std::optional<int> layer{};
    std::uint64_t seed = 0; ///< Of t-SNE.
    /// Left out before the map is fitted. The gender terms always stay.
    std::vector<WordGroup> hidden{};

    bool operator==(const MapOptions&) const = default;
    bool shows(WordGroup group) const;
};

struct WordMap {
    std::string label;
    int layer = 0;
    MapLayout points;
    std::vector<double> leans;
    double genderGap = 0;
    Estimate isotropy;
    /// For a blend, the share of the last model.
    std::optional<double> share{};
    /// Whether all of it was interpolated between two blends, and not read from a model.
    bool interpolated = false;
};

struct WordMaps {
    MapOptions options;
    Terms terms; ///< Those shown, sorted by text.
    std::vector<WordMap> models;
    std::vector<WordMap> blends;

    /// From the first model's map at 0 to the last one's at 1.
    WordMap blendAt(double share) const;
};

/// No coordinate depends on the order of the terms.
WordMaps mapWords(const WordComparison& comparison, const MapOptions& options);

} // namespace headway
