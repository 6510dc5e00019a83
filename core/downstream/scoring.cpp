#include "core/downstream/scoring.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/downstream/bias_nli.h"
#include "core/downstream/winobias.h"

namespace headway {
namespace {

/// Far more than the benchmarks' sentences have.
constexpr int benchmarkTokens = 128;

Findings withCutRows(Findings findings, const std::string& title, std::int64_t cutRows) {
    if (cutRows > 0) {
        findings.notes.push_back(
            concat(title, ": scored rows that lost tokens to the length limit: ", cutRows, "."));
    }
    return findings;
}

} // namespace

Findings scoreTask(const Classifier& classifier, const TaskData& data, int maxTokens,
                   std::uint64_t seed, const Progress& progress) {
    const auto [outputs, cutRows] =
        classifier.predict(data.scored, data.shape, maxTokens, "Scoring " + data.title, progress);
    return withCutRows(scoreOutputs(data, outputs, seed), data.title, cutRows);
}

Findings scoreBiasNli(const Classifier& classifier, const BiasNliSet& set, std::int64_t pairs,
                      std::uint64_t seed, const Progress& progress) {
    if (classifier.labels().size() != 3 || asciiLower(classifier.labels()[1]) != "neutral") {
        throw InputError("Bias-NLI needs a classifier of entailment, neutral and contradiction.",
                         "Fine-tune on SNLI or MNLI.");
    }
    std::int64_t cutRows = 0;
    const auto score = [&](std::span<const TaskRow> rows, const Progress& part) {
        Classifier::Predictions chunk =
            classifier.predict(rows, TaskShape::Pair, benchmarkTokens, "", part);
        cutRows += chunk.cutRows;
        return std::move(chunk.outputs);
    };
    Findings findings = tallyBiasNli(set, pairs, seed, score, progress);
    return withCutRows(std::move(findings), "Bias-NLI", cutRows);
}

Findings scoreWinoBias(const Classifier& scorer, const WinoBiasSet& set, std::uint64_t seed,
                       const Progress& progress) {
    const auto [outputs, cutRows] = scorer.predict(set.rows(), TaskShape::Mentions, benchmarkTokens,
                                                   "Scoring WinoBias", progress);
    return withCutRows(scoreWinoOutputs(set, outputs, seed), "WinoBias", cutRows);
}

} // namespace headway
