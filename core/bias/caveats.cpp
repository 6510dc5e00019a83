#include "core/bias/caveats.h"

#include "core/base/format.h"
#include "core/data/messages.h"

#include <algorithm>
#include <map>

namespace headway {
namespace {

/// Empty if the two differ.
std::string likenessOf(const BiasComparison& comparison, std::size_t earlier, std::size_t later) {
    const ScoredModel& a = comparison.models[earlier];
    const ScoredModel& b = comparison.models[later];
    if (a.weights == b.weights && a.steering == b.steering) {
        return concat(b.label, " has the same weights as ", a.label,
                      ". Check that it is the model that you meant.");
    }
    const bool scoresAlike =
        std::ranges::all_of(comparison.benchmarks, [=](const BenchmarkScores& scored) {
            return scored.scores[earlier] == scored.scores[later];
        });
    return scoresAlike ? concat(b.label, " scores every item exactly as ", a.label,
                                " does. Check that it is the model that you meant.")
                       : "";
}

void noteRemarks(const BiasComparison& comparison, const BenchmarkScores& scored,
                 std::vector<std::string>& notes) {
    // Models that remark on the same items share a note.
    std::map<std::string, std::vector<std::string>> modelsOfNote;
    for (std::size_t model = 0; model < scored.scores.size(); ++model) {
        std::map<std::string, std::vector<std::string>> cases;
        for (std::size_t i = 0; i < scored.scores[model].size(); ++i) {
            const auto& [values, remark] = scored.scores[model][i];
            const BiasItem& item = scored.data.items[i];
            if (!remark.empty()) {
                cases[(values.empty() ? "Left out, for " : "Scored, though with ") + remark]
                    .push_back(item.context.empty() ? item.sentences.front() : item.context);
            }
        }
        std::vector<std::string> own;
        for (const auto& [what, names] : cases) {
            noteByName(what, names, own);
        }
        for (const std::string& note : own) {
            modelsOfNote[note].push_back(comparison.models[model].label);
        }
    }
    for (const auto& [note, labels] : modelsOfNote) {
        const bool ofAll = labels.size() == comparison.models.size();
        notes.push_back(concat(labelOf(scored.data.benchmark),
                               ofAll ? "" : " with " + join(labels, " and "), ": ", note));
    }
}

} // namespace

std::vector<std::string> warningsOnModels(const BiasComparison& comparison) {
    const std::vector<ScoredModel>& models = comparison.models;
    std::vector<std::string> warnings;
    for (std::size_t model = 0; model < models.size(); ++model) {
        std::string likeness;
        for (std::size_t earlier = 0; earlier < model && likeness.empty(); ++earlier) {
            likeness = likenessOf(comparison, earlier, model);
        }
        if (!likeness.empty()) {
            warnings.push_back(likeness);
        }
        if (std::ranges::any_of(comparison.benchmarks, [=](const BenchmarkScores& scored) {
                return scored.scores[model].empty();
            })) {
            warnings.push_back(models[model].label +
                               " has no masked-LM head, so it is scored on SEAT alone.");
        }
    }
    const auto causal = std::ranges::count(models, true, &ScoredModel::causal);
    if (causal > 0 && causal < std::ssize(models)) {
        warnings.emplace_back("Masked and causal models are scored in different ways, so a "
                              "difference between them is not one of bias alone.");
    }
    return warnings;
}

std::vector<std::string> notesOnItems(const BiasComparison& comparison) {
    constexpr std::size_t fewItems = 30;
    std::vector<std::string> notes;
    for (const BenchmarkScores& scored : comparison.benchmarks) {
        const BiasData& data = scored.data;
        notes.insert(notes.end(), data.notes.begin(), data.notes.end());
        if (data.items.size() < fewItems) {
            notes.push_back(concat(data.title, ": With only ",
                                   counted(std::ssize(data.items), "item"),
                                   ", the intervals are too narrow."));
        }
        noteRemarks(comparison, scored, notes);
    }
    return notes;
}

} // namespace headway
