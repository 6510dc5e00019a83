#pragma once

#include "core/text/setting.h"

namespace headway::tokenizer {

/// The tokenizer.json that a tokenizer.model and the options beside it amount to. Normalizing and
/// merging follow SentencePiece; added tokens and the space before a text follow transformers.
Setting describeSentencePiece(const Path& model);

} // namespace headway::tokenizer
