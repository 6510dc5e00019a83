#pragma once

#include "core/judge/ngrams.h"

#include <string_view>

namespace headway {

/// Lower-case runs of letters and digits in any script. Apostrophes and thousands' commas are
/// dropped, a decimal point stays, and "n't" becomes the word "not".
Words wordsOf(std::string_view text);

/// Equal for two answers that differ only in case, spacing and the punctuation that ends them.
std::string comparableForm(std::string_view text);

/// `list` holds words with a space on both sides of each.
bool isListed(const std::string& word, std::string_view list);

/// The stems of the words that are not English function words, sorted and each once.
Words contentStems(const Words& words);

} // namespace headway
