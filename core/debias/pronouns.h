#pragma once

#include "core/debias/sentence_words.h"

namespace headway {

/// Whether the "her" or "his" at that place determines a noun phrase, as in "her car", or stands
/// alone, as in "saw her" and "it is his". It is a rule over the nearby words: see docs/data.md.
bool isDeterminer(const std::vector<Word>& words, std::size_t place);

} // namespace headway
