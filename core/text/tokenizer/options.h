#pragma once

#include "core/text/setting.h"

#include <map>
#include <string>
#include <vector>

namespace headway::tokenizer {

/// By role, such as "cls_token".
using SpecialTexts = std::map<std::string, std::string>;

/// What the files beside a tokenizer say about it: tokenizer_config.json, special_tokens_map.json,
/// added_tokens.json and config.json. Any of them may be missing.
class Options {
public:
    /// ConfigOnly leaves out the two older files, whose content a tokenizer.json holds itself.
    enum class Files { All, ConfigOnly };

    explicit Options(const Path& folder, Files files = Files::All);

    /// As in transformers, special_tokens_map.json counts unless the newer list of tokens is there.
    Setting operator[](std::string_view key) const;
    const Setting& added() const { return m_added; }

    /// "Llama" for LlamaTokenizer and LlamaTokenizerFast. Empty if no file names a class.
    std::string namedClass() const;
    /// Other classes have files of the same names and cut a text otherwise, so they are refused.
    void requireClass(const std::vector<std::string>& names) const;
    /// Empty without a config.json.
    std::string modelType() const;

    /// The tokens that the files give a role.
    SpecialTexts specialTexts() const;

private:
    Setting classSetting() const;

    Setting m_config;
    Setting m_special;
    Setting m_added;
    Setting m_model;
};

/// A token is written as its text, or as an object with its flags. Empty for null.
std::string textOf(const Setting& token);

} // namespace headway::tokenizer
