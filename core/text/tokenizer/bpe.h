#pragma once

#include "core/text/tokenizer/stages.h"

namespace headway::tokenizer {

/// Byte-pair encoding: a word starts as characters, and neighbours merge in the order learned.
/// Beyond what `tokenizers` writes, "ranks" may give each merge's turn; of equals, the leftmost
/// goes first, as in SentencePiece.
Model readBpe(const Setting& section);

} // namespace headway::tokenizer
