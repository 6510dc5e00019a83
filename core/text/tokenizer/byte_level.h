#pragma once

#include "core/text/tokenizer/stages.h"

namespace headway::tokenizer {

/// Cuts a text as GPT-2 does, and spells each byte as one printable character.
PreTokenizer readByteLevel(const Setting& section);
/// Undoes that spelling. An added token, or one that is not spelled so, stands for itself.
std::string byteLevelBytes(const Spelling& token, Place place);

} // namespace headway::tokenizer
