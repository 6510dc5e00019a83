#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace headway {

enum class BuiltInWords { Paper, Wide };
constexpr auto enumNames(BuiltInWords /*tag*/) {
    return std::array{"paper", "wide"};
}

/// In lower case.
struct WordPair {
    std::string female;
    std::string male;

    bool operator==(const WordPair&) const = default;
};

/// Which words are swapped.
struct WordChoice {
    BuiltInWords list = BuiltInWords::Paper;
    bool names = false; ///< Adds common first names.
    /// The text of the user's own list, which takes the place of `list` unless it is empty.
    std::string own;

    bool operator==(const WordChoice&) const = default;
};

/// Throws InputError, with the line, for a fault in the user's list.
std::vector<WordPair> wordPairs(const WordChoice& choice);

/// One pair on each line, parted by spaces, a comma, a semicolon or a slash; # starts a comment.
/// `source` names the list in messages. Throws InputError if a line is no pair, or none is.
std::vector<WordPair> parseWordList(std::string_view bytes, const std::string& source);
/// What parseWordList reads.
std::string wordListText(const std::vector<WordPair>& pairs);

} // namespace headway
