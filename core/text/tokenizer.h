#pragma once

#include "core/base/files.h"
#include "core/text/token.h"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace headway {

/// Whether the tokenizer wraps a text in its default special tokens, such as BOS.
enum class SpecialTokens { Add, Omit };

/// From a `tokenizer.json`, `tokenizer.model`, `vocab.txt` or `vocab.json`. Immutable, cheap to
/// copy and thread-safe.
class Tokenizer {
public:
    /// Throws InputError, naming the part, if the file asks for something that is not implemented.
    static Tokenizer load(const Path& tokenizerJson);

    /// Throws InputError if the text is not UTF-8.
    TokenIds encode(std::string_view text, SpecialTokens special = SpecialTokens::Add) const;
    /// A token's raw bytes, which may end inside a character. Empty for an id past the vocabulary.
    std::string bytes(TokenId id) const;
    /// Special tokens are spelled out, and bytes that are not UTF-8 become U+FFFD.
    std::string decode(std::span<const TokenId> ids) const;

    std::optional<TokenId> find(std::string_view token) const;
    /// One more than the largest id.
    TokenId size() const;

private:
    struct Pipeline;
    std::shared_ptr<const Pipeline> m_pipeline;
};

} // namespace headway
