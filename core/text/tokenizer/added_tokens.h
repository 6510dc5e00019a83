#pragma once

#include "core/text/tokenizer/stages.h"

#include <map>

namespace headway::tokenizer {

struct AddedToken {
    TokenId id;
    /// Whether it counts only with no word character on either side.
    bool singleWord;
    /// Whether it takes in the white space on that side.
    bool stripsLeft;
    bool stripsRight;
};

/// Finds tokens in a text: the leftmost first, and of those that start there the longest.
class TokenFinder {
public:
    void add(std::string_view spelling, const AddedToken& token);
    /// Appends the tokens to `ids`, and hands each non-empty stretch between them to `onText`, all
    /// in the order of the text.
    void scan(std::string_view text, TokenIds& ids,
              const std::function<void(std::string_view)>& onText) const;

private:
    /// Of a trie over bytes, whose root is the first.
    struct Node {
        std::map<char, std::size_t> children;
        std::optional<AddedToken> token;
    };

    /// The token that the text starts with, if any, and its length.
    std::pair<const AddedToken*, std::size_t> longestPrefix(std::string_view text) const;

    std::vector<Node> m_nodes{Node{}};
};

/// The tokens that are taken whole out of a text before the model sees it.
class AddedTokens {
public:
    AddedTokens(const Setting& list, const Vocabulary& model, const Normalizer& normalize);

    const Vocabulary& vocabulary() const { return m_vocabulary; }
    /// The tokens that match only after a "▁" from the normalizer, spelled with it: they stand for
    /// that space too.
    const Vocabulary& withSpace() const { return m_withSpace; }
    const TokenFinder& beforeNormalizing() const { return m_raw; }
    const TokenFinder& afterNormalizing() const { return m_normalized; }

private:
    Vocabulary m_vocabulary;
    Vocabulary m_withSpace;
    TokenFinder m_raw;
    TokenFinder m_normalized;
};

} // namespace headway::tokenizer
