#pragma once

#include "core/text/tokenizer/pattern.h"
#include "core/text/tokenizer/stages.h"

namespace headway::tokenizer {

/// What becomes of the matches at which a text is cut.
enum class Keep { Removed, Isolated, MergedWithPrevious, MergedWithNext, Contiguous };

/// With `invert`, the stretches between the matches count as the matches.
PreTokenizer splitter(const Pattern& pattern, Keep keep, bool invert = false);

PreTokenizer readSplit(const Setting& section);
PreTokenizer readDigits(const Setting& section);
PreTokenizer readPunctuation(const Setting& section);

} // namespace headway::tokenizer
