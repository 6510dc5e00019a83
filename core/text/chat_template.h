#pragma once

#include "core/base/files.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace headway {

struct ChatMessage {
    std::string role;
    std::string content;
};

/// A model's own Jinja template for conversations.
struct ChatTemplate {
    std::string source;
    /// "bos_token" and the like, which templates print.
    std::map<std::string, std::string> specialTokens;

    /// Reads `chat_template.jinja`, `chat_template.json` or `tokenizer_config.json`; nothing if
    /// none holds a template.
    static std::optional<ChatTemplate> load(const Path& modelFolder);

    /// The conversation, ending where the assistant's turn starts. It holds all its special tokens,
    /// so encode it with SpecialTokens::Omit. An unsupported construct is refused by name.
    std::string render(const std::vector<ChatMessage>& messages) const;
};

} // namespace headway
