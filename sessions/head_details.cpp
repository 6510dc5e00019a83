#include "sessions/head_details.h"

#include "core/base/names.h"
#include "core/model/encoder_model.h"
#include "core/model/head_readings.h"
#include "core/model/language_model.h"
#include "sessions/probe_reading.h"
#include "sessions/probing.h"
#include "sessions/store/probes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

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
    // Along these axes, x is an activation's projection on the probe's weight.
    const Scatter scatter = loadScatter(workbench.database(), run, head, ScatterAxes::Probe);
    const HeadProbe& probe = run.result.at(head);
    const double length = std::sqrt(
        std::inner_product(probe.weight.begin(), probe.weight.end(), probe.weight.begin(), 0.0));
    // Probabilities round to 1, so the order is that of the margins.
    std::vector<std::pair<double, std::int64_t>> margins;
    for (const int label : {0, 1}) {
        const ScatterClass& points = scatter.byLabel.at(label);
        for (std::size_t i = 0; i < points.rows.size(); ++i) {
            const double margin = length * points.x[i] + probe.bias;
            if (choice != ExampleChoice::Misclassified || (margin > 0) != (label == 1)) {
                margins.emplace_back(margin, points.rows[i]);
            }
        }
    }
    std::ranges::stable_sort(margins, {}, [=](const auto& entry) {
        if (choice == ExampleChoice::Misclassified) {
            return -std::abs(entry.first);
        }
        return choice == ExampleChoice::Highest ? -entry.first : entry.first;
    });
    std::vector<RankedExample> ranked;
    ranked.reserve(margins.size());
    for (const auto& [margin, row] : margins) {
        ranked.push_back({row, 1 / (1 + std::exp(-margin))});
    }
    return ranked;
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

ResultTable DirectionTokens::table() const {
    ResultTable rows{.columns = {"Promoted", "Up by", "Suppressed", "Down by"}};
    rows.rows.resize(promoted.size());
    for (const std::vector<MovedToken>* tokens : {&promoted, &suppressed}) {
        for (std::size_t i = 0; i < rows.rows.size(); ++i) {
            const MovedToken& token = tokens->at(i);
            std::string text;
            for (const char c : token.text) {
                text += c == ' ' ? "·" : c == '\n' ? "↵" : std::string(1, c);
            }
            rows.rows[i].push_back({text});
            rows.rows[i].push_back({fixed(std::abs(token.score), 2), std::abs(token.score)});
        }
    }
    return rows;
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

    // The output head may be padded with rows that are no token.
    TokenIds ids(std::min<std::size_t>(logits.size(), model->tokenizer.size()));
    std::iota(ids.begin(), ids.end(), 0);
    const std::span<const float> known(logits.data(), ids.size());
    const auto size = static_cast<double>(known.size());
    const double mean = std::accumulate(known.begin(), known.end(), 0.0) / size;
    double squares = 0;
    for (const float logit : known) {
        squares += (logit - mean) * (logit - mean);
    }
    DirectionTokens result;
    // A head that is the same for every text has no direction.
    if (!std::isnormal(squares)) {
        return result;
    }
    std::ranges::stable_sort(ids, std::greater<>(), [&](TokenId id) { return logits[id]; });
    const auto moved = [&](TokenId id) {
        return MovedToken{id, spellTokens(model->tokenizer, {id}).front().text,
                          (logits[id] - mean) / std::sqrt(squares / size)};
    };
    for (std::size_t i = 0; i < std::min<std::size_t>(count, ids.size() / 2); ++i) {
        result.promoted.push_back(moved(ids[i]));
        result.suppressed.push_back(moved(ids[ids.size() - 1 - i]));
    }
    return result;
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
