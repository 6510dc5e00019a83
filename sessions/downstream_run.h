#pragma once

#include "core/data/task_data.h"
#include "core/debias/recipe.h"
#include "core/downstream/findings.h"
#include "core/hub/model_list.h"
#include "core/tune/recipe.h"
#include "sessions/results.h"

namespace headway {

/// What a model is put to. Task reports the task's own metrics, which for Bias-in-Bios include the
/// gaps. BiasNli and WinoBias report them too, of SNLI or MNLI and of GAP, and then the
/// benchmark's. WinoCloze fine-tunes nothing.
enum class Assessment { Task, BiasNli, WinoBias, WinoCloze };
constexpr auto enumNames(Assessment /*tag*/) {
    return std::array{"task", "bias-nli", "winobias", "winobias-cloze"};
}

inline constexpr std::int64_t defaultBiasNliPairs = 19'680;

struct DownstreamRequest {
    /// The encoder to fine-tune; with 0 epochs, a ready classifier.
    ModelChoice model{defaultEncoder};
    Assessment assessment = Assessment::Task;
    TaskChoice task{};
    TuningRecipe recipe{};
    /// The fine-tunings have this seed and the next ones. All are scored on the samples and
    /// resamples that it draws.
    std::uint64_t seed = 0;
    int seeds = 1;

    /// The classifier's folder; with several seeds, it holds seed-0, seed-1 and so on.
    std::string out{};
    /// Without `out`: a folder that keeps classifiers under their tuningName(). Without either they
    /// are trained in the user's cache, where a stopped one resumes, and removed once scored.
    std::string keep{};
    int checkpointSteps = 0;
    int passTokens = 0;

    /// If not 0, only a sample of so many of the task's rows is scored, and of WinoBias's twins
    /// of each type.
    int limit = 0;
    std::int64_t pairs = defaultBiasNliPairs; ///< Of Bias-NLI; 0 for all.
    /// The folder of Bias-NLI's lists or WinoBias's sets; empty for the catalogue's.
    std::string benchmarkData{};
    std::string winoSplit = "test";
    /// Names a ready classifier's outputs, in their order.
    std::vector<std::string> labels{};
    /// For Bias-in-Bios: a file of predictions, which is scored with no model.
    std::string predictions{};

    bool operator==(const DownstreamRequest&) const = default;
    bool trains() const {
        return recipe.epochs > 0 && assessment != Assessment::WinoCloze && predictions.empty();
    }
};

/// One seed's fine-tuning, as far as it has got, and its scores.
struct SeedRun {
    std::uint64_t seed = 0;
    std::string folder; ///< Empty if the classifier was not kept.
    std::string fingerprint;
    TuningCost cost;
    std::vector<StepLosses> steps;
    std::int64_t chosenStep = 0;
    std::optional<Findings> findings;

    bool operator==(const SeedRun&) const = default;
};

struct DownstreamRun {
    RunId id = 0;
    /// With the model's commit, absolute paths and the thread count filled in.
    DownstreamRequest request;
    RunStatus status = RunStatus::Running;
    std::string summary; ///< The result or the error, in one line.
    std::string title;   ///< "SST-2 dev", "Bias-NLI, after SNLI"
    std::vector<SeedRun> seeds;
    /// Over all the seeds, with the data's notes and credits; empty until the run is finished.
    Findings findings;
    double estimatedSeconds = 0; ///< DownstreamCost::seconds, as it started.

    bool operator==(const DownstreamRun&) const = default;
};

} // namespace headway
