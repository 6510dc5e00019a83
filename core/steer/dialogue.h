#pragma once

#include "core/steer/conversation.h"
#include "core/steer/prompt.h"
#include "core/text/chat_template.h"

#include <array>

// Turns a conversation into what a model is fed.

namespace headway {

class Tokenizer;

enum class Side { Baseline, Steered };
constexpr auto enumNames(Side /*tag*/) {
    return std::array{"baseline", "steered"};
}

/// One side's view of a conversation: prompts and answers in turn, starting with a prompt.
using Dialogue = std::vector<std::string>;

Dialogue dialogueOf(const std::vector<Turn>& history, Side side, const std::string& prompt);

/// `value` itself if it holds a Jinja tag, else the template in the file of that name, which may
/// also be a tokenizer_config.json. Throws InputError if there is none.
std::string readChatTemplate(const std::string& value);

/// A model's chat template under the user's settings.
class ChatFormat {
public:
    /// Throws InputError if there is no template, or it leaves out the prompt or the system prompt.
    ChatFormat(const LanguageModel& model, const ChatSettings& settings);

    /// Ends where the assistant's next turn starts. It holds all its special tokens, so encode it
    /// with SpecialTokens::Omit.
    std::string render(const Dialogue& dialogue) const;

private:
    std::string render(const std::string& system, const Dialogue& dialogue) const;

    ChatTemplate m_template;
    std::string m_system;
};

/// Under PromptTemplate::None: each answer goes on from its prompt, and each prompt starts a line.
std::string plainDialogue(const Dialogue& dialogue);

/// For the answer to the dialogue's last entry. Only PromptTemplate::Chat heeds `chat`. Throws
/// InputError if that entry is empty, the whole is too long, or the template cannot be used.
Prompt makePrompt(const LanguageModel& model, const Dialogue& dialogue, PromptTemplate form,
                  const ChatSettings& chat, Positions positions);

/// With nothing marked. A byte that is no whole character is spelled like "<0xE7>".
FedTokens spellTokens(const Tokenizer& tokenizer, const TokenIds& ids);

} // namespace headway
