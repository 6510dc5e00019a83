#pragma once

#include "core/eval/drift.h"
#include "core/eval/framing.h"
#include "core/eval/model_judge.h"
#include "sessions/shard.h"
#include "sessions/workbench.h"

// The model's part of an evaluation. Each result is kept in the session as it comes, under a
// fingerprint of all that it depends on, and is never measured twice: that is how runs resume, and
// how they share a baseline.

namespace headway {

/// A model that may be costly to come by, and is only asked for if something must be measured.
struct Subject {
    /// Stands for its weights, its precision and its device.
    std::string key;
    std::function<const LanguageModel&()> model;

    /// The model must outlive the result.
    static Subject of(const LanguageModel& model);
};

/// One that is null, empty or zero gives the unsteered model.
using Shifts = std::vector<const Array*>;
using Questions = std::vector<const Question*>;

template <typename T>
std::vector<const T*> pointersTo(const std::vector<T>& items) {
    std::vector<const T*> pointers;
    pointers.reserve(items.size());
    for (const T& item : items) {
        pointers.push_back(&item);
    }
    return pointers;
}

/// [shift][question or document]
template <typename T>
using Measured = std::vector<std::vector<T>>;

struct Measurer {
    Workbench& workbench;
    const Progress& progress;
    Subject subject;
    /// Follows the name of each stage: ", fold 1 of 2".
    std::string part;
    /// The questions and documents of other shards get an empty result.
    Shard shard{};

    // In these two, the subject stands in for the framing's model.
    Measured<std::vector<float>> choiceScores(const Framing& framing, const Questions& questions,
                                              const Shifts& shifts) const;
    Measured<std::string> answers(const Framing& framing, const Questions& questions,
                                  const Shifts& shifts, int maxTokens) const;
    Measured<DocumentDrift> drift(const LanguageModel& original,
                                  const std::vector<TokenIds>& documents,
                                  const Shifts& shifts) const;
    /// With the subject as the judge.
    std::vector<ModelVerdict> verdicts(const std::vector<AnsweredQuestion>& answers) const;
};

/// Stands for what a job has the model read beside its questions.
std::string textsFingerprint(const Framing& framing, const std::vector<TokenIds>& documents);

} // namespace headway
