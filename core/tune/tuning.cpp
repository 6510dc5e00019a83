#include "core/tune/tuning.h"

#include "core/base/fingerprint.h"
#include "core/base/names.h"
#include "core/base/settings.h"
#include "core/debias/training_loop.h"
#include "core/tune/task_trainer.h"

#include <algorithm>

namespace headway {
namespace {

/// All that the result depends on. Folders store this, so a name must not change, and a new setting
/// must be left out while it has its default.
Json identityOf(const EncoderModel& base, const TaskData& data, const TuningRows& rows,
                const TuningPlan& plan) {
    const TuningRecipe& recipe = plan.recipe;
    return {{"model", base.fingerprint},
            {"rows", fingerprintOfRows(rows.train)},
            {"select_rows", fingerprintOfRows(rows.select)},
            {"shape", nameOf(data.shape)},
            {"labels", data.labels},
            {"dtype", nameOf(base.choice.compute.precision)},
            {"seed", plan.seed},
            {"frozen", recipe.frozen},
            {"learning_rate", recipe.peakRate()},
            {"warmup", recipe.warmup},
            {"epochs", recipe.epochs},
            {"batch", recipe.batch},
            {"max_tokens", recipe.maxTokens}};
}

BaseFiles classifierFiles(const EncoderModel& base, const TaskData& data,
                          const Progress& progress) {
    BaseFiles files = fetchBaseFiles(base, progress);
    for (const char* ofSentenceModels :
         {"modules.json", "1_Pooling/config.json", "sentence_bert_config.json"}) {
        files.contents.erase(ofSentenceModels);
    }
    std::string& text = files.contents.at("config.json");
    Json config = parseJson(text, "config.json");
    for (const char* ofOldHead :
         {"id2label", "label2id", "num_labels", "_num_labels", "problem_type", "finetuning_task"}) {
        config.erase(ofOldHead);
    }
    const bool classifies = data.shape != TaskShape::Mentions;
    config["architectures"] = {base.spec().encoder->classifier.architecture +
                               (classifies ? "ForSequenceClassification" : "Model")};
    if (classifies) {
        config["problem_type"] = data.labels.empty() ? "regression" : "single_label_classification";
        const std::vector<std::string> labels =
            data.labels.empty() ? std::vector<std::string>{"score"} : data.labels;
        for (std::size_t i = 0; i < labels.size(); ++i) {
            config["id2label"][std::to_string(i)] = labels[i];
            config["label2id"][labels[i]] = i;
        }
    }
    text = dumpJson(config, 2) + "\n";
    return files;
}

/// The first with the highest score, or else the last.
std::int64_t chosenStep(std::span<const StepLosses> steps) {
    const auto best = std::ranges::max_element(steps, {}, &StepLosses::selectScore);
    return best != steps.end() && best->selectScore ? best->step : std::ssize(steps);
}

/// A TaskTrainer that ends on its best epoch, whose weights wait in the folder.
class SelectingTrainer : public TaskTrainer {
public:
    SelectingTrainer(const EncoderModel& base, const TaskData& data, const TuningRows& rows,
                     const TuningPlan& plan, const Progress& progress)
        : TaskTrainer(base, data, rows, plan, progress), m_folder(plan.out),
          m_epochs(plan.recipe.epochs),
          m_perEpoch(plan.recipe.stepsPerEpoch(std::ssize(rows.train))) {}

    bool review(std::vector<StepLosses>& steps, const Progress& progress) {
        StepLosses& last = steps.back();
        const bool due = m_epochs > 1 && last.step % m_perEpoch == 0 && !last.selectScore;
        if (due) {
            const double score = selectScore(progress);
            const std::int64_t earlier = chosenStep(steps);
            if (score > steps[earlier - 1].selectScore && last.step < m_epochs * m_perEpoch) {
                // The last checkpoint still counts on the earlier one.
                removeEpochs(earlier);
                TaskTrainer::writeWeights(fileOf(last.step), progress);
            }
            last.selectScore = score;
        }
        m_chosen = last.step == m_epochs * m_perEpoch ? chosenStep(steps) : 0;
        return due;
    }

    void writeWeights(const Path& file, const Progress& progress) const override {
        if (m_chosen == m_epochs * m_perEpoch) {
            TaskTrainer::writeWeights(file, progress);
            return;
        }
        std::error_code failure;
        replaceFile(file, [&](const Path& temporary) {
            if (!copy_file(fileOf(m_chosen), temporary,
                           std::filesystem::copy_options::overwrite_existing, failure)) {
                throw Error(
                    concat("The best epoch, ", fileOf(m_chosen).string(),
                           ", could not be copied: ", failure.message(), "."),
                    "Free some space and resume; if that file is gone, train into a new folder.");
            }
        });
    }

    void removeEpochs(std::int64_t exceptStep = 0) const {
        for (std::int64_t step = m_perEpoch; step < m_epochs * m_perEpoch; step += m_perEpoch) {
            std::error_code absent;
            if (step != exceptStep) {
                remove(fileOf(step), absent);
            }
        }
    }

private:
    Path fileOf(std::int64_t step) const {
        return m_folder / concat("epoch", step / m_perEpoch, "-model.safetensors");
    }

    Path m_folder;
    std::int64_t m_epochs;
    std::int64_t m_perEpoch;
    std::int64_t m_chosen = 0; ///< Set after the last step.
};

} // namespace

std::string tuningName(const EncoderModel& base, const TaskData& data, const TuningPlan& plan) {
    constexpr std::size_t digits = 12;
    const Json identity = identityOf(base, data, chooseRows(data, plan.recipe, plan.seed), plan);
    return concat(nameOf(data.task), "-",
                  Fingerprint().add(dumpJson(identity)).hex().substr(0, digits));
}

TuningOutcome fineTune(const EncoderModel& base, const TaskData& data, const TuningPlan& plan,
                       const TrainingObserver& observer, const Progress& progress) {
    const TuningRecipe& recipe = plan.recipe;
    recipe.check();
    requireSetting(recipe.epochs >= 1, "The number of epochs", recipe.epochs, "of 1 or more");
    if (data.labels.size() == 1) {
        throw InputError(concat("Every training row of ", data.title, " has the label \"",
                                data.labels[0], "\"."),
                         "Give rows of two classes or more.");
    }
    const TuningRows rows = chooseRows(data, recipe, plan.seed);
    const TrainingFolder folder(plan.out, identityOf(base, data, rows, plan));

    std::optional<TrainingOutcome> outcome = finishedTraining(folder, observer);
    if (!outcome) {
        if (!recipe.frozen) {
            requireRoom(base, folder, plan.passTokens, progress);
        }
        const BaseFiles files = classifierFiles(base, data, progress);
        SelectingTrainer trainer(base, data, rows, plan, progress);
        const std::int64_t total = recipe.epochs * recipe.stepsPerEpoch(std::ssize(rows.train));
        const Course course{
            .steps = total,
            .learningRate = recipe.peakRate(),
            .warmupSteps = static_cast<std::int64_t>(recipe.warmup * static_cast<double>(total)),
            .checkpointSteps = plan.checkpointSteps,
            .differentiate =
                [&](std::int64_t step, const auto& pause) {
                    StepLosses losses;
                    losses.total = trainer.differentiate(step, pause);
                    return losses;
                },
            .review =
                [&](std::vector<StepLosses>& steps) { return trainer.review(steps, progress); }};
        outcome = followCourse(trainer, course, folder, files, observer, progress);
        trainer.removeEpochs();
    }
    return {outcome->steps, outcome->resumedSteps, chosenStep(outcome->steps)};
}

} // namespace headway
