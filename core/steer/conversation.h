#pragma once

#include "core/text/token.h"

#include <string>
#include <vector>

namespace headway {

/// What frames a text under PromptTemplate::Chat.
struct ChatSettings {
    std::string system{};
    /// The source of a Jinja template that is used in place of the model's own.
    std::string customTemplate{};

    bool operator==(const ChatSettings&) const = default;
};

/// An earlier exchange. Each side goes on from its own answers.
struct Turn {
    std::string prompt{};
    std::string baseline{};
    std::string steered{};

    bool operator==(const Turn&) const = default;
};

/// A token as the model is given it.
struct FedToken {
    TokenId id = 0;
    std::string text{};
    bool read = false; ///< Whether a probe reads the heads here.
    bool steered = false;

    bool operator==(const FedToken&) const = default;
};
using FedTokens = std::vector<FedToken>;

} // namespace headway
