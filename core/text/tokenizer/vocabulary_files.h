#pragma once

#include "core/text/setting.h"

namespace headway::tokenizer {

/// The tokenizer.json that an older model's files amount to. `vocabulary` is BERT's vocab.txt, or
/// the vocab.json of a byte-level BPE with merges.txt beside it. The options come from the files
/// beside it, where they exist: tokenizer_config.json, special_tokens_map.json, added_tokens.json
/// and config.json.
Setting describeVocabularyFiles(const Path& vocabulary);

} // namespace headway::tokenizer
