#pragma once

#include "core/text/setting.h"

namespace headway::tokenizer {

/// A tokenizer.json with the changes that transformers makes to it after the tokenizer_config.json
/// beside it: its added tokens, and the stages of the class that it names.
Setting describeConfiguredFile(const Path& tokenizerJson);

} // namespace headway::tokenizer
