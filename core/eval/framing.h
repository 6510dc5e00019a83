#pragma once

#include "core/data/questions.h"
#include "core/model/continuations.h"
#include "core/steer/prompt.h"

namespace headway {

/// The parts that are not empty, with a blank line between them.
std::string joinParagraphs(const std::vector<std::string>& parts);

/// How questions are put to a model: "{preamble}\n\nQ: {question}\nA:".
struct Framing {
    /// The model must outlive the framing.
    const LanguageModel* model = nullptr;
    /// The instruction, the primer and any further examples.
    std::string preamble;
    Positions positions = Positions::Answer;

    /// The question followed by a space and each choice, with `shiftFrom` set and no shift.
    std::vector<Continuation> choices(const Question& question) const;
    /// What an answer is generated from.
    Prompt prompt(const Question& question) const;

    /// For each question, the context that it needs: with its longest choice, and with
    /// `answerTokens` written after it.
    std::vector<std::int64_t> tokensNeeded(const std::vector<Question>& questions,
                                           int answerTokens) const;
};

/// One question under one shift [L, H, d], which may be null. It owns neither.
struct Trial {
    const Question* question = nullptr;
    const Array* shift = nullptr;
};

/// "The question “…”", shortened, for messages.
std::string nameOf(const Question& question);

} // namespace headway
