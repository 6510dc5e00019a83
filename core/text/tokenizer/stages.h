#pragma once

#include "core/text/setting.h"
#include "core/text/tokenizer/vocabulary.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace headway::tokenizer {

// The stages of a tokenizer, in the order that a text meets them. Each is read from its section of
// tokenizer.json through a table in stages.cpp, and keeps no state between calls.

using Normalizer = std::function<std::string(std::string)>;

struct Words {
    /// None is empty.
    std::vector<std::string> list;
    /// Whether nothing, not even an added token, comes before the first.
    bool startsText = false;
};
using PreTokenizer = std::function<Words(Words)>;

struct Model {
    std::shared_ptr<const Vocabulary> vocabulary;
    /// Appends the ids of one word.
    std::function<void(std::string_view word, TokenIds& ids)> encode;
};

using PostProcessor = std::function<TokenIds(TokenIds)>;

/// A token as the file spells it.
struct Spelling {
    std::string_view text;
    /// Whether it is among the added tokens only, and not in the model's vocabulary.
    bool isAdded;
};

enum class Place { First, Later };

/// The bytes that a token stands for at that place in a text.
using Decoder = std::function<std::string(const Spelling& token, Place place)>;

Normalizer readNormalizer(const Setting& section);
PreTokenizer readPreTokenizer(const Setting& section);
Model readModel(const Setting& section);
Vocabulary readVocabulary(const Setting& tokens);
PostProcessor readPostProcessor(const Setting& section);
Decoder readDecoder(const Setting& section);

} // namespace headway::tokenizer
