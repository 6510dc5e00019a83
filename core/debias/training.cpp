#include "core/debias/training.h"

#include "core/base/names.h"
#include "core/debias/training_loop.h"

namespace headway {
namespace {

/// All that the result depends on. Folders store this, so a name must not change, and a new setting
/// must be left out while it has its default.
Json identityOf(const EncoderModel& base, const MabelBatches& batches, const TrainingPlan& plan) {
    const MabelRecipe& recipe = plan.recipe;
    return {{"model", base.fingerprint},
            {"pairs", batches.fingerprint()},
            {"dtype", nameOf(base.choice.compute.precision)},
            {"seed", plan.seed},
            {"recipe", nameOf(recipe.losses)},
            {"swaps", recipe.swaps},
            {"contrastive", recipe.contrastive},
            {"alignment", recipe.alignment},
            {"mlm", recipe.mlm},
            {"alpha", recipe.alpha},
            {"lambda", recipe.lambda},
            {"temperature", recipe.temperature},
            {"learning_rate", recipe.learningRate},
            {"epochs", recipe.epochs},
            {"batch", recipe.batch},
            {"max_tokens", recipe.maxTokens},
            {"max_steps", recipe.maxSteps}};
}

} // namespace

TrainingOutcome trainMabel(const EncoderModel& base, const std::vector<TrainingRow>& rows,
                           const TrainingPlan& plan, const TrainingObserver& observer,
                           const Progress& progress) {
    plan.recipe.check();
    MabelBatches batches(base, rows, plan.recipe, plan.seed);
    const TrainingFolder folder(plan.out, identityOf(base, batches, plan));

    std::optional<TrainingOutcome> outcome = finishedTraining(folder, observer);
    if (!outcome) {
        requireRoom(base, folder, plan.passTokens, progress);
        const BaseFiles files = fetchBaseFiles(base, progress);
        MabelTrainer trainer(base, plan.recipe, Projection::random(base.spec().hidden, plan.seed),
                             plan.passTokens, progress);
        const Course course{.steps = plan.recipe.steps(rows.size()),
                            .learningRate = plan.recipe.learningRate,
                            .checkpointSteps = plan.checkpointSteps,
                            .differentiate =
                                [&](std::int64_t step, const auto& pause) {
                                    return trainer.differentiate(batches.at(step), pause);
                                },
                            .model = [&] { return trainer.model(progress); }};
        outcome = followCourse(trainer, course, folder, files, observer, progress);
    }
    const ModelChoice written{std::filesystem::absolute(plan.out).string(), "",
                              base.choice.compute};
    outcome->fingerprint = loadEncoder(written, progress)->fingerprint;
    return *outcome;
}

} // namespace headway
