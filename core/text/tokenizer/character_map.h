#pragma once

#include "core/text/tokenizer/stages.h"

namespace headway::tokenizer {

/// The normalization rules inside a tokenizer.model, applied as SentencePiece does: the longest
/// match first. "rules" holds their raw bytes, and matches of the pattern "kept" are left alone.
/// `tokenizers` applies the same bytes otherwise, so this does not serve for its "Precompiled".
Normalizer readCharacterMap(const Setting& section);

} // namespace headway::tokenizer
