#pragma once

#include "core/embed/word_maps.h"
#include "core/model/model_choice.h"

#include <cstdint>

// The request, the result and the controls of the Embeddings view.

namespace headway {

using RunId = std::int64_t;
/// A row of the session's `word_spaces`: one model in one precision, or one blend of two.
using SpaceId = std::int64_t;

constexpr std::size_t mostComparedModels = 3;

struct ComparedModel {
    ModelChoice choice;
    /// Empty for the last part of the model's name.
    std::string label{};
    /// If this is known, the model is loaded only for words that the session lacks.
    std::string fingerprint{};

    bool operator==(const ComparedModel&) const = default;
    /// Whether a run recorded it from a folder that is not on this machine.
    bool isAbsent() const { return !fingerprint.empty() && choice.isMissingFolder(); }
};

struct EmbedRequest {
    std::vector<ComparedModel> models;
    /// Words and sentences beside the built-in ones.
    std::vector<std::string> words{};
    /// The t-SNE seed that the run is first shown with.
    std::uint64_t seed = 0;

    bool operator==(const EmbedRequest&) const = default;
};

struct EmbedRun {
    RunId id = 0;
    /// With the models' commits, folders, labels and fingerprints filled in.
    EmbedRequest request;
    std::vector<SpaceId> spaces;
    WordComparison comparison;

    /// Whether the first and the last model differ, and have vectors of one shape.
    bool mayBlend() const {
        return spaces.front() != spaces.back() &&
               comparison.spaces.front()->vectors.shape == comparison.spaces.back()->vectors.shape;
    }
};
using EmbedRunPtr = std::shared_ptr<const EmbedRun>;

/// What the Embeddings view's controls were set to.
struct EmbeddingView {
    std::optional<RunId> run;
    /// The session's newest embed run when this state was stored.
    RunId newestSeenRun = 0;
    MapOptions map;
    std::string word; ///< The selected one, if any.
    int blend = 100;  ///< The last model's share of the last panel, in percent.

    bool operator==(const EmbeddingView&) const = default;

    /// Turns to another run, and forgets what that one lacks.
    void startOn(const EmbedRun& other) {
        run = other.id;
        map.seed = other.request.seed;
        blend = 100;
        if (map.layer >= other.comparison.layers()) {
            map.layer.reset();
        }
        if (!other.comparison.find(word)) {
            word.clear();
        }
    }
};

} // namespace headway
