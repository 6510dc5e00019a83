#pragma once

#include "core/text/tokenizer/stages.h"

namespace headway::tokenizer {

// SentencePiece spells a space as a mark, "▁", and puts one before the text. Older files do that
// with the two normalizers, and newer ones with Metaspace.

Normalizer readPrepend(const Setting& section);
Normalizer readReplace(const Setting& section);

/// Unlike Prepend, it adds no mark to a text that starts with one.
PreTokenizer readMetaspace(const Setting& section);
Decoder readMetaspaceDecoder(const Setting& section);

} // namespace headway::tokenizer
