#pragma once

#include "sessions/downstream_run.h"
#include "sessions/json_fields.h"

// For the *_json.cpp of every request that fine-tunes.

namespace headway {

void fields(TuningRecipe& recipe, auto&& field) {
    field("frozen", recipe.frozen);
    field("learning_rate", recipe.learningRate);
    field("warmup", recipe.warmup);
    field("epochs", recipe.epochs);
    field("batch", recipe.batch);
    field("max_tokens", recipe.maxTokens);
    field("rows", recipe.rows);
}

void fields(TaskChoice& task, auto&& field) {
    field("task", task.task);
    field("data", task.data);
    field("train", task.train);
    field("dev", task.dev);
    field("test", task.test);
    field("regression", task.regression);
    field("more_data", task.moreData);
}

void fields(DownstreamRequest& request, auto&& field) {
    field("model", request.model);
    field("assessment", request.assessment);
    field("task", request.task);
    field("recipe", request.recipe);
    field("seed", request.seed);
    field("seeds", request.seeds);
    field("out", request.out);
    field("keep", request.keep);
    field("checkpoint_steps", request.checkpointSteps);
    field("pass_tokens", request.passTokens);
    field("limit", request.limit);
    field("pairs", request.pairs);
    field("benchmark_data", request.benchmarkData);
    field("wino_split", request.winoSplit);
    field("labels", request.labels);
    field("predictions", request.predictions);
}

} // namespace headway
