#pragma once

#include "core/probe/scatter.h"
#include "sessions/evaluation_controls.h"
#include "sessions/results.h"
#include "sessions/view_choices.h"

#include <optional>
#include <string>

namespace headway {

enum class EvaluatePage { Scores, Review, Sweep, Points };
constexpr auto enumNames(EvaluatePage /*tag*/) {
    return std::array{"scores", "review", "sweep", "points"};
}

/// What the window's controls were set to, so that a reopened session looks as it was left.
struct ViewState {
    /// The runs on show.
    std::optional<RunId> probeRun;
    std::optional<RunId> generationRun;
    /// The session's newest result when this state was stored.
    RunId newestSeenRun = 0;

    std::optional<HeadId> selected; ///< If empty, the best head.
    ScatterAxes axes = ScatterAxes::Probe;
    bool sortedHeads = false;

    Steering steering;
    /// Whether a slider moved while an answer streams acts from the next token, or starts it again.
    bool steerMidAnswer = false;
    std::string prompt;
    PromptTemplate form = PromptTemplate::Qa;
    Decoding decoding;

    std::optional<RunId> evaluationRun;
    std::optional<RunId> sweepRun;
    EvaluationControls evaluation;
    EvaluatePage page = EvaluatePage::Scores;
    std::optional<Method> method; ///< Beside the baseline; if empty, the evaluation's main one.
    Metric categoryMetric = Metric::Mc1;

    ChatSettings chat{};
    /// The conversation before `prompt`.
    std::vector<Turn> history{};
    bool showTokens = false;

    HeadMapKind map = HeadMapKind::Accuracy;
    /// Among maps that differ only in their seed or samples; if empty, the latest.
    std::optional<RunId> mapRun{};
    HeadPage headPage = HeadPage::Scatter;
    ScatterColour scatterColour = ScatterColour::Label;
    TokenColour tokenColour = TokenColour::None;

    bool operator==(const ViewState&) const = default;

    /// Turns to another probe run, and forgets what referred to the heads of the last one.
    void startOn(const ProbeRun& run) {
        probeRun = run.id;
        form = run.naturalTemplate();
        generationRun.reset();
        evaluationRun.reset();
        sweepRun.reset();
        mapRun.reset();
        evaluation.heads.clear();
        selected.reset();
        steering.topK.reset();
        steering.picked.clear();
        steering.adjusted.clear();
    }
};

} // namespace headway
