#pragma once

#include "sessions/json_fields.h"
#include "sessions/training_run.h"

// For the *_json.cpp of every request that trains by MABEL, or reads its pairs.

namespace headway {

void fields(MabelRecipe& recipe, auto&& field) {
    field("losses", recipe.losses);
    field("swaps", recipe.swaps);
    field("contrastive", recipe.contrastive);
    field("alignment", recipe.alignment);
    field("mlm", recipe.mlm);
    field("alpha", recipe.alpha);
    field("lambda", recipe.lambda);
    field("temperature", recipe.temperature);
    field("learning_rate", recipe.learningRate);
    field("epochs", recipe.epochs);
    field("batch", recipe.batch);
    field("max_tokens", recipe.maxTokens);
    field("max_steps", recipe.maxSteps);
}

void fields(PairChoice& pairs, auto&& field) {
    field("data", pairs.data);
    field("positives", pairs.positives);
    field("words", pairs.words.list);
    field("names", pairs.words.names);
    field("own_words", pairs.words.own);
    field("limit", pairs.limit);
}

void fields(TrainRequest& request, auto&& field) {
    field("model", request.model);
    field("pairs", request.pairs);
    field("recipe", request.recipe);
    field("seed", request.seed);
    field("out", request.out);
    field("checkpoint_steps", request.checkpointSteps);
    field("pass_tokens", request.passTokens);
    field("scores", request.scores);
}

} // namespace headway
