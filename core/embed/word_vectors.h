#pragma once

#include "core/base/array.h"
#include "core/base/progress.h"

#include <string>
#include <vector>

namespace headway {

struct EncoderModel;

/// [N, L, D]: at every layer, the normalised mean of the normalised vectors of each term's
/// sentences. A sentence's vector is the mean of its tokens' states, special ones too.
Array embedTerms(const EncoderModel& model, const std::vector<std::string>& terms,
                 const std::string& stage, const Progress& progress);

/// Whether the tokenizer has no pieces for a part of the term, so that the model cannot see it.
bool holdsUnknownToken(const EncoderModel& model, const std::string& term);

} // namespace headway
