#pragma once

#include "core/base/json.h"
#include "core/text/tokenizer/options.h"

namespace headway::tokenizer {

// Sections of a tokenizer.json, as transformers' tokenizer classes make them from their options.

/// `texts` come with the class's defaults, and leave with what the files say.
Json addedTokens(const Options& options, SpecialTexts& texts);
/// Appends those of `more` whose text is not yet in the list.
void appendMissing(Json& tokens, const Json& more);

/// Errors are laid on `file`.
Json specialId(const std::string& token, const Json& vocabulary, const Json& added,
               const Path& file);
/// The post-processor for "add_bos_token" and "add_eos_token". `description` already holds the
/// model and the added tokens.
Json bosAndEos(const Options& options, bool bosByDefault, const SpecialTexts& texts,
               const Json& description, const Path& file);

/// The normalizer, pre-tokenizer and decoder of "GPT2", "GPTNeoX", "Qwen2" or "Roberta".
Json byteLevelStages(const std::string& tokenizerClass, const Options& options);

/// Whether transformers reads the tokenizer with its class for Llama 1 and 2.
bool usesLlamaClass(const Options& options);
/// With `legacy`, the text after an added token gets a space before it too.
Json metaspace(bool addsSpace, bool legacy);
Json sentencePieceDecoder(bool dropsSpace);

} // namespace headway::tokenizer
