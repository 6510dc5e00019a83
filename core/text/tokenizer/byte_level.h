#pragma once

#include "core/text/tokenizer/stages.h"

namespace headway::tokenizer {

/// Cuts a text as GPT-2 does, and spells each byte as one printable character.
PreTokenizer readByteLevel(const Setting& section);
/// Undoes that spelling. A token that is not spelled so stands for itself.
std::string byteLevelBytes(std::string_view token);

} // namespace headway::tokenizer
