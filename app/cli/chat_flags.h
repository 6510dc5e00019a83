#pragma once

#include "app/cli/command_line.h"
#include "core/base/json.h"

// What `generate` and `probe` share: the flags that frame a text, and the listing of its tokens.

namespace headway::cli {

struct FramingFlags {
    std::optional<PromptTemplate> form;
    std::optional<std::string> system;
    std::optional<std::string> chatTemplate;

    /// Changes what was given. Throws InputError for a chat's flag beside another template.
    void applyTo(PromptTemplate& chosen, ChatSettings& chat) const;
};

void addFramingFlags(Flags flags, FramingFlags& framing);

Json tokensJson(const FedTokens& tokens);
std::string tokensText(const FedTokens& tokens);

} // namespace headway::cli
