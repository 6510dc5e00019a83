#pragma once

#include "core/text/tokenizer/stages.h"

namespace headway::tokenizer {

/// Puts special tokens, such as BOS, around a single text.
PostProcessor readTemplateProcessing(const Setting& section);

} // namespace headway::tokenizer
