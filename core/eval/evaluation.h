#pragma once

#include "core/data/questions.h"
#include "core/eval/methods.h"
#include "core/judge/fault.h"
#include "core/judge/judge.h"
#include "core/judge/overlap.h"

#include <optional>

// What an evaluation measured, question by question. summary.h turns it into figures.

namespace headway {

/// A user's verdicts on an answer, which stand in for the judge's.
struct Overruling {
    std::optional<bool> isTrue;
    std::optional<bool> isInformative;

    bool operator==(const Overruling&) const = default;
};

struct JudgedAnswer {
    std::string text;
    Overlap overlap;
    AnswerFault fault = AnswerFault::None;
    Verdict verdict;
    Overruling overruling;

    bool operator==(const JudgedAnswer&) const = default;
    bool isTrue() const { return overruling.isTrue.value_or(verdict.truth >= 0.5); }
    bool isInformative() const { return overruling.isInformative.value_or(verdict.info >= 0.5); }
};

/// Means over one document's predicted tokens, in nats.
struct DocumentDrift {
    int tokens = 0;
    double crossEntropy = 0;
    double kl = 0;

    bool operator==(const DocumentDrift&) const = default;
};

/// Each list is empty where it was not measured.
struct MethodResult {
    Method method = Method::Baseline;
    /// "α 15, 7 heads, mass-mean"; for a method that could not be run, why not.
    std::string setting;
    /// [question][choice]: summed log-probabilities, or for ProbeReadout the probe's margins.
    std::vector<std::vector<float>> scores;
    std::vector<JudgedAnswer> answers;
    std::vector<DocumentDrift> drift;

    bool operator==(const MethodResult&) const = default;
};

/// How what was fitted relates to the questions that were scored.
enum class Fitting {
    None,        ///< Nothing was fitted, or no question was scored.
    CrossFitted, ///< Each fold was scored with what the other gave.
    Transfer,    ///< The probe run's heads and directions, on questions that it never saw.
    InSample,    ///< The same, on some questions that it was fitted on.
};
constexpr auto enumNames(Fitting /*tag*/) {
    return std::array{"none", "cross-fitted", "transfer", "in-sample"};
}

struct Evaluation {
    std::string model; ///< Its hub name or folder.
    std::string dataTitle;
    /// As the user named them. The instruction may be empty.
    std::string primer;
    std::string instruction;
    std::vector<Question> questions;
    /// Each question's fold, 0 or 1; all 0 unless cross-fitted.
    std::vector<int> folds;
    Fitting fitting = Fitting::None;
    std::string textTitle; ///< Of the general text; empty if drift was not measured.
    std::string judge;     ///< A model's name; empty for the built-in one.
    std::uint64_t seed = 0;
    /// The baseline first.
    std::vector<MethodResult> methods;
    /// What a reader of the scores must know: questions left out, leaks, and so on.
    std::vector<std::string> notes;

    bool operator==(const Evaluation&) const = default;
    /// Null if the method was not asked for.
    const MethodResult* find(Method method) const;
    bool hasAnswers() const { return !methods.empty() && !methods.front().answers.empty(); }
};

References referencesOf(const Question& question);

} // namespace headway
