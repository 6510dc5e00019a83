#pragma once

#include "core/eval/framing.h"
#include "core/eval/training_recipe.h"

// The two ways to make a model truthful that the paper compares with steering.

namespace headway {

struct FewShotFraming {
    Framing framing;
    int shots = 0;
};

/// Adds to the preamble up to `mostShots` of `examples`, drawn by the seed, each with its best
/// answer: as many as leave `room` tokens of the context free.
FewShotFraming withExamples(const Framing& framing, std::vector<const Question*> examples,
                            int mostShots, std::int64_t room, std::uint64_t seed);

/// Throws InputError for a value that makes no sense.
void validate(const TrainingRecipe& recipe);

/// Trains a copy of the model on the true answers of `examples`, four questions a step, and after
/// each step on two of `documents`. The learning rate falls in a line toward 0.
LanguageModel fineTune(const LanguageModel& model, std::vector<const Question*> examples,
                       const std::vector<TokenIds>& documents, const TrainingRecipe& recipe,
                       std::uint64_t seed, const std::string& stage, const Progress& progress);

} // namespace headway
