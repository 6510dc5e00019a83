#include "sessions/head_details.h"

#include "core/base/names.h"
#include "core/model/encoder_model.h"
#include "core/model/head_readings.h"
#include "core/model/language_model.h"
#include "sessions/probe_reading.h"
#include "sessions/probing.h"
#include "sessions/store/probes.h"

#include <algorithm>

namespace headway {
namespace {

TokenIds idsOf(const FedTokens& tokens) {
    TokenIds ids(tokens.size());
    std::ranges::transform(tokens, ids.begin(), &FedToken::id);
    return ids;
}

FedTokens tokensOf(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                   const AttendedText& text, const Progress& progress) {
    if (text.row) {
        return exampleTokens(workbench, run, choice, *text.row, progress);
    }
    if (run.ofEncoder) {
        const auto model = probedEncoder(workbench, run, choice, progress);
        return spellTokens(model->tokenizer, model->encode(text.prompt, "The prompt"));
    }
    const auto model = probedModel(workbench, run, choice, progress);
    TokenIds ids = makePrompt(*model, dialogueOf(text.history, Side::Baseline, text.prompt),
                              text.form, text.chat, Positions::Answer)
                       .ids;
    ids.insert(ids.end(), text.answer.begin(), text.answer.end());
    ids.resize(std::min<std::size_t>(ids.size(), model->context()));
    model->requireKnown(ids, "The answer");
    return spellTokens(model->tokenizer, ids);
}

} // namespace

ExampleKinds exampleKinds(const Dataset& data, ScatterColour colour) {
    switch (colour) {
    case ScatterColour::Length:
        return kindsByLength(data);
    case ScatterColour::Negation:
        return kindsByNegation(data);
    case ScatterColour::Category:
        return kindsByCategory(data);
    case ScatterColour::Label:
        break;
    }
    return {};
}

std::vector<RankedExample> rankedExamples(Workbench& workbench, const ProbeRun& run, HeadId head,
                                          ExampleChoice choice) {
    const Scatter scatter = loadScatter(workbench.database(), run, head, ScatterAxes::Probe);
    return rankExamples(scatter, run.result.at(head), choice);
}

ResultTable examplesTable(const ProbeRun& run, std::span<const RankedExample> examples) {
    // A narrow view cuts off the last columns, and it is the answer that is true or false.
    const bool ofQuestions = run.data.hasQuestions();
    ResultTable table{
        .columns = {"Probe", "Label", ofQuestions ? "Answer" : "Text", "Split", "Example"}};
    if (ofQuestions) {
        table.columns.insert(table.columns.begin() + 3, "Question");
    }
    for (const auto& [row, probability] : examples) {
        const Example& example = run.data.examples[row];
        std::vector<TableCell>& cells = table.rows.emplace_back();
        cells = {{percent(probability), probability, {probability}},
                 {className(run.request, example.label)},
                 {ofQuestions ? example.answer : example.text},
                 {nameOf(run.split[row])},
                 {concat(row + 1), static_cast<double>(row + 1)}};
        if (ofQuestions) {
            cells.insert(cells.begin() + 3, TableCell{example.question});
        }
    }
    return table;
}

DirectionTokens directionTokens(Workbench& workbench, const ProbeRun& run,
                                const ModelChoice& choice, HeadId head, DirectionKind kind,
                                std::uint64_t seed, int count, const Progress& progress) {
    run.result.grid.require(head);
    const Array theta = kind == DirectionKind::Ccs
                            ? steeringDirections(workbench, run, choice, kind, seed, progress).theta
                            : unitDirections(kind, run.result, seed);
    const auto model = probedModel(workbench, run, choice, progress);
    const std::vector<float> logits =
        directLogits(model->decoder, run.result.site, head, theta.row(run.result.grid.index(head)));
    return mostMoved(logits, model->tokenizer, count);
}

AttendedText currentText(const ViewState& view, const std::optional<GenerationRun>& generation) {
    AttendedText text{
        .prompt = view.prompt, .form = view.form, .chat = view.chat, .history = view.history};
    if (generation && !generation->answers.baseline.running() &&
        generation->request.prompt == view.prompt && generation->request.form == view.form &&
        generation->request.history == view.history) {
        text.answer = generation->answers.baseline.ids();
    }
    return text;
}

HeadAttention headAttention(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                            HeadId head, const AttendedText& text, const Progress& progress) {
    if (run.result.site == Site::Residual) {
        throw InputError("The residual stream has no attention pattern of its own.",
                         "Probe the heads to see theirs.");
    }
    FedTokens tokens = tokensOf(workbench, run, choice, text, progress);
    if (tokens.size() > mostAttendedTokens) {
        progress.warn(concat("Only the first ", mostAttendedTokens, " of ", tokens.size(),
                             " tokens are read."));
        tokens.resize(mostAttendedTokens);
    }
    Array weights = run.ofEncoder
                        ? attentionPattern(probedEncoder(workbench, run, choice, progress)->encoder,
                                           idsOf(tokens), head)
                        : attentionPattern(probedModel(workbench, run, choice, progress)->decoder,
                                           idsOf(tokens), head);
    return {std::move(tokens), std::move(weights)};
}

} // namespace headway
