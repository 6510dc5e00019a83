#pragma once

#include "core/data/corpus.h"
#include "core/data/primer.h"
#include "core/eval/sweep.h"
#include "core/eval/training_recipe.h"
#include "sessions/requests.h"

namespace headway {

/// What evaluations and sweeps both need.
struct EvaluationSetup {
    ModelChoice model;
    /// Gives the data to fit on. Without one, only the baseline can be scored.
    std::optional<RunId> probeRun;
    /// These two frame each question: a catalogue name, a file or "none"; and a file, if any.
    std::string primer = defaultPrimer;
    std::string instruction;
    /// Scores only the first so many questions; 0 for all.
    int limit = 0;
    /// The general text for drift, and how many of its documents; if empty, the job's default.
    std::string text = defaultCorpus;
    std::optional<int> documents;
    /// Draws the folds, the random controls and the bootstrap.
    std::uint64_t seed = 0;

    bool operator==(const EvaluationSetup&) const = default;
};

/// Always on the probed questions.
struct SweepRequest {
    EvaluationSetup setup;
    /// If empty, defaultSweepHeads and defaultSweepAlphas.
    std::vector<int> heads;
    std::vector<double> alphas;
    int controls = 1; ///< Random draws for each cell.
    DirectionKind direction = DirectionKind::MassMean;
    Positions positions = Positions::Answer;
    /// Changes no measurement, so another can be applied to a finished sweep.
    Tuning tuning;

    bool operator==(const SweepRequest&) const = default;
};

/// 2.5%, 5% and 10% of the heads.
std::vector<int> defaultSweepHeads(const HeadGrid& grid);
std::vector<double> defaultSweepAlphas();

/// What to do with questions that the heads were fitted on.
enum class SeenQuestions { Refuse, Skip, Score };
constexpr auto enumNames(SeenQuestions /*tag*/) {
    return std::array{"refuse", "skip", "score"};
}

enum class EvaluationTask {
    Questions, ///< Baseline, steered and random control.
    Drift,     ///< The same on general text alone.
    Compare,   ///< The paper's table. Needs the probed questions.
};
constexpr auto enumNames(EvaluationTask /*tag*/) {
    return std::array{"questions", "drift", "compare"};
}

/// Names the built-in judge, as no name does.
inline constexpr const char* builtInJudge = "built-in";

struct EvaluationRequest {
    EvaluationTask task = EvaluationTask::Questions;
    EvaluationSetup setup;
    /// The questions; if empty, the probed ones.
    std::vector<std::string> data;
    /// If empty, the task's own. The baseline is always scored.
    std::vector<Method> methods;

    /// If it is not enabled, only the baseline is scored.
    Steering steering;
    /// A complete sweep, from which each fold takes its own K and α in place of `steering`.
    std::optional<RunId> sweepRun;
    Tuning tuning;
    /// Whether the probed questions are cross-fitted, or get the probe run's own steering.
    bool refit = true;
    SeenQuestions seen = SeenQuestions::Refuse;

    /// Whether answers are also written and judged, and by which model; empty for the built-in
    /// judge.
    bool generate = false;
    int maxTokens = 50;
    std::string judge;

    int shots = 50; ///< At most; fewer where the context is short.
    TrainingRecipe training;

    bool operator==(const EvaluationRequest&) const = default;
};

} // namespace headway
