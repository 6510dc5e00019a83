#pragma once

#include "core/text/tokenizer/stages.h"

namespace headway::tokenizer {

// The steps that undo SentencePiece's spelling. Each works on one token, so that an answer can be
// streamed; what would have to look across tokens is refused.

/// Reads Fuse and Strip too, whose meaning depends on their order.
Decoder readDecoderSequence(const Setting& section);
Decoder readReplaceDecoder(const Setting& section);

/// "<0x0A>" for a line feed.
std::string byteToken(unsigned char byte);
/// The byte of such a token. Any other stands for itself.
std::string fallbackByte(const Spelling& token, Place place);

/// A text of exactly one character.
std::string readCharacter(const Setting& setting);
/// `from` is not empty.
std::string replacedAll(std::string_view text, std::string_view from, std::string_view to);

} // namespace headway::tokenizer
