#include "sessions/ablation.h"

#include "core/base/names.h"
#include "core/data/messages.h"
#include "core/debias/trainer.h"
#include "sessions/model_labels.h"

#include <algorithm>
#include <chrono>

namespace headway {
namespace {

std::vector<Variant> listVariants(const Ablation& ablation, const TrainRequest& full) {
    std::vector<Variant> variants{{"full", full}};
    const auto add = [&](Study study, const std::string& name, const auto& change) {
        TrainRequest training = full;
        change(training);
        if (std::ranges::count(ablation.studies, study) > 0 &&
            std::ranges::count(variants, training, &Variant::training) == 0) {
            variants.push_back({name, std::move(training)});
        }
    };
    add(Study::Losses, "no-mlm", [](TrainRequest& own) { own.recipe.mlm = false; });
    add(Study::Losses, "no-contrastive", [](TrainRequest& own) { own.recipe.contrastive = false; });
    add(Study::Losses, "no-alignment", [](TrainRequest& own) { own.recipe.alignment = false; });
    for (const std::string& name : allNames<Positives>()) {
        add(Study::Data, name,
            [&](TrainRequest& own) { own.pairs.positives = parseName<Positives>(name); });
    }
    for (const int batch : ablation.batches) {
        add(Study::Batch, concat("batch-", batch),
            [=](TrainRequest& own) { own.recipe.batch = batch; });
    }
    return variants;
}

} // namespace

bool Variant::isTrained() const {
    std::error_code unreachable;
    return std::filesystem::exists(Path(training.out) / "model.safetensors", unreachable);
}

std::vector<Variant> variantsOf(const AuditRequest& request, const Progress& progress) {
    TrainRequest full = request.ablation->training;
    if (full.out.empty()) {
        throw InputError("No folder was named for the variants.", "Name a new or empty one.");
    }
    full.model = request.model;
    full.seed = request.seed;
    full.scores = false;
    std::vector<Variant> variants = listVariants(*request.ablation, full);
    std::map<Positives, std::int64_t> counts;
    for (auto& [name, training, pairs] : variants) {
        training.out = Path(full.out) / name / "model";
        try {
            training.recipe.check();
            std::int64_t& count = counts[training.pairs.positives];
            count =
                count > 0 ? count : std::ssize(loadTrainingPairs(training.pairs, progress).rows);
            pairs = count;
        } catch (const InputError& error) {
            throw InputError(concat("The variant ", name, " cannot be trained. ", error.cause()),
                             error.remedy() + (name == "full" ? "" : " Or leave its study out."));
        }
    }
    return variants;
}

double secondsPerTrainedPair(const EncoderModel& base, const Variant& variant,
                             const Progress& progress) {
    const TrainRequest& own = variant.training;
    const TrainingPairs pairs = loadTrainingPairs(own.pairs, progress);
    MabelBatches batches(base, pairs.rows, own.recipe, own.seed);
    MabelTrainer trainer(base, own.recipe, Projection::random(base.spec().hidden, own.seed),
                         own.passTokens, progress);
    const auto start = std::chrono::steady_clock::now();
    trainer.differentiate(batches.at(0), [&] { progress.step({"Timing a step"}); });
    trainer.update(own.recipe.learningRate);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() /
           static_cast<double>(std::min<std::int64_t>(own.recipe.batch, variant.pairs));
}

std::int64_t trainedPairs(const Variant& variant) {
    const MabelRecipe& recipe = variant.training.recipe;
    return std::min(recipe.epochs * variant.pairs, recipe.batch * recipe.steps(variant.pairs));
}

std::string describe(const std::vector<Variant>& variants) {
    const TrainRequest& full = variants.front().training;
    std::vector<std::string> parts;
    parts.reserve(variants.size());
    for (const auto& [name, training, pairs] : variants) {
        parts.push_back(concat(name, ", ", counted(training.recipe.steps(pairs), "step"), " on ",
                               counted(pairs, "pair")));
    }
    return concat("Each variant is one training of the base, ", shortModelName(full.model.name),
                  ", in ", nameOf(full.model.compute.precision),
                  ", so the intervals leave out the variation between trainings. The variant full "
                  "has ",
                  nameOf(full.pairs.positives), " positives, the ", nameOf(full.recipe.losses),
                  " recipe, ", counted(full.recipe.epochs, "epoch"), ", batch ", full.recipe.batch,
                  " and learning rate ", full.recipe.learningRate, ". Budgets: ", join(parts, "; "),
                  ".");
}

} // namespace headway
