#pragma once

#include "core/export/result_table.h"
#include "core/probe/example_traits.h"
#include "core/probe/ranked_examples.h"
#include "core/steer/moved_tokens.h"
#include "sessions/view_state.h"
#include "sessions/workbench.h"

// Ways to understand one head of a probe run: see docs/heads.md. None of them records a run.

namespace headway {

/// Empty for ScatterColour::Label.
ExampleKinds exampleKinds(const Dataset& data, ScatterColour colour);

/// Select and test rows by the probe's score, the most extreme first. Needs no model.
std::vector<RankedExample> rankedExamples(Workbench& workbench, const ProbeRun& run, HeadId head,
                                          ExampleChoice choice);
ResultTable examplesTable(const ProbeRun& run, std::span<const RankedExample> examples);

/// The `count` tokens at each end of what the head's steering direction does through the output
/// head. Throws InputError for an encoder.
DirectionTokens directionTokens(Workbench& workbench, const ProbeRun& run,
                                const ModelChoice& choice, HeadId head, DirectionKind kind,
                                std::uint64_t seed, int count, const Progress& progress);

/// An example of the run, or else a prompt.
struct AttendedText {
    std::optional<std::int64_t> row{};
    std::string prompt{};
    PromptTemplate form = PromptTemplate::Qa;
    ChatSettings chat{};
    std::vector<Turn> history{};
    TokenIds answer{};

    bool operator==(const AttendedText&) const = default;
};

/// The window's prompt, with its baseline answer once that has ended.
AttendedText currentText(const ViewState& view, const std::optional<GenerationRun>& generation);

inline constexpr std::size_t mostAttendedTokens = 512;

struct HeadAttention {
    FedTokens tokens;
    Array weights; ///< [T, T]: how much each token, by row, attends to each.
};

/// Of the unsteered model. A text is cut after mostAttendedTokens, with a warning. Throws
/// InputError for a run of the residual stream.
HeadAttention headAttention(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                            HeadId head, const AttendedText& text, const Progress& progress);

} // namespace headway
