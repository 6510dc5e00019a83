#pragma once

#include "core/text/tokenizer/stages.h"

namespace headway::tokenizer {

/// Drops control characters, sets Chinese characters apart, strips accents and lowers the case.
Normalizer readBertNormalizer(const Setting& section);

/// Cuts at white space, and makes a word of each punctuation mark.
PreTokenizer readBertPreTokenizer(const Setting& section);

} // namespace headway::tokenizer
