#pragma once

#include "core/text/tokenizer/stages.h"

namespace headway::tokenizer {

/// Puts special tokens, such as BOS, around a single text.
PostProcessor readTemplateProcessing(const Setting& section);
/// BERT's and RoBERTa's way to say the same: one token before the text, and one after it.
PostProcessor readClsAndSep(const Setting& section);

} // namespace headway::tokenizer
