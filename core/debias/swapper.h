#pragma once

#include "core/debias/word_list.h"

#include <unordered_map>

namespace headway {

/// One word that was changed. Places are in bytes.
struct Replacement {
    std::size_t start = 0;        ///< Of `from`, in the original.
    std::size_t swappedStart = 0; ///< Of `to`, in the swapped text.
    std::string from;
    std::string to;

    bool operator==(const Replacement&) const = default;
};

struct SwappedText {
    std::string text;
    std::vector<Replacement> replacements;
};

/// Swaps gender words in one pass, and keeps the sentence grammatical. All else stays as it is.
class Swapper {
public:
    /// The first pair that has a word decides what it becomes.
    explicit Swapper(const std::vector<WordPair>& pairs);

    SwappedText swap(std::string_view text) const;

private:
    std::unordered_map<std::string, std::string> m_counterparts;
};

/// The words in which a text differs from a swap that was made elsewhere.
std::vector<Replacement> replacementsBetween(std::string_view text, std::string_view swapped);

} // namespace headway
