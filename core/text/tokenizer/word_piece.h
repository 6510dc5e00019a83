#pragma once

#include "core/text/tokenizer/stages.h"

namespace headway::tokenizer {

/// A word is cut, from the left, into the longest pieces that the vocabulary has. A word that
/// cannot be cut so becomes the unknown token as a whole.
Model readWordPiece(const Setting& section);

/// Puts a space before each piece that starts a word, and none before most punctuation.
Decoder readWordPieceDecoder(const Setting& section);

} // namespace headway::tokenizer
