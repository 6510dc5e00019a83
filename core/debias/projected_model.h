#pragma once

#include "core/debias/projection_recipe.h"
#include "core/debias/training_row.h"
#include "core/debias/word_list.h"
#include "core/model/encoder_model.h"

namespace headway {

struct ProjectionPlan {
    ProjectionRecipe recipe;
    /// Tells INLP which sentences are female and which male.
    WordChoice words;
    /// Picks the sentences that INLP holds out.
    std::uint64_t seed = 0;
    Path out;
};

struct ProjectionOutcome {
    ProjectionFindings findings;
    bool wasFinished = false; ///< Whether the folder held the model before this call.
    /// The EncoderModel::fingerprint of the folder, read back from it.
    std::string fingerprint;
};

/// Finds the directions of gender in the mean final states of the rows' sentences, and writes a
/// folder with a copy of `base` that has them projected out. The result does not depend on the
/// order of `rows`. If the folder holds this same model, nothing is computed; any other is refused.
ProjectionOutcome projectModel(const EncoderModel& base, const std::vector<TrainingRow>& rows,
                               const ProjectionPlan& plan, const Progress& progress);

} // namespace headway
