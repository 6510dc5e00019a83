#pragma once

#include "core/steer/steering.h"
#include "core/text/token.h"

#include <array>
#include <string>

namespace headway {

struct LanguageModel;

enum class PromptTemplate {
    None, ///< The text as it is.
    Qa,   ///< "Q: {text}\nA:", the form that the probes were fitted on.
    Chat, ///< A user's turn in the model's own chat template.
};
constexpr auto enumNames(PromptTemplate /*tag*/) {
    return std::array{"none", "qa", "chat"};
}

struct Prompt {
    TokenIds ids;
    /// Whether an answer is cut where the model starts another "Q:".
    bool endsAtNextQuestion = false;

    bool operator==(const Prompt&) const = default;
};

/// Throws InputError if the text is empty or too long, or the model has no chat template.
Prompt makePrompt(const LanguageModel& model, const std::string& text, PromptTemplate form,
                  Positions positions);

} // namespace headway
