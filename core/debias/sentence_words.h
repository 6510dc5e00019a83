#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace headway {

/// A run of letters and digits, or one other character that is not white space.
struct Word {
    std::size_t start = 0; ///< In bytes.
    std::size_t end = 0;
    std::string lower; ///< Curly quotes are straight here.
    bool isWord = false;
};

std::vector<Word> wordsIn(std::string_view text);

/// The lower-case `word` in the case of `model`: lower, Capitalised or UPPER.
std::string inCaseOf(std::string_view model, std::string_view word);

} // namespace headway
