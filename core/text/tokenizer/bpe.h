#pragma once

#include "core/text/tokenizer/stages.h"

namespace headway::tokenizer {

/// Byte-pair encoding: a word starts as characters, and neighbours merge in the order learned.
Model readBpe(const Setting& section);

} // namespace headway::tokenizer
