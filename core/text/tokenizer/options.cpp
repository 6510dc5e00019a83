#include "core/text/tokenizer/options.h"

#include "core/base/json.h"

#include <algorithm>

namespace headway::tokenizer {
namespace {

Setting loadIfPresent(const Path& file, bool wanted = true) {
    std::error_code unreachable;
    return wanted && std::filesystem::exists(file, unreachable) ? Setting::load(file)
                                                                : Setting::of(Json(), file);
}

} // namespace

Options::Options(const Path& folder, Files files)
    : m_config(loadIfPresent(folder / "tokenizer_config.json")),
      m_special(loadIfPresent(folder / "special_tokens_map.json", files == Files::All)),
      m_added(loadIfPresent(folder / "added_tokens.json", files == Files::All)),
      m_model(loadIfPresent(folder / "config.json")) {}

Setting Options::operator[](std::string_view key) const {
    const bool mapped = m_config["added_tokens_decoder"].isNull() && !m_special[key].isNull();
    return mapped ? m_special[key] : m_config[key];
}

Setting Options::classSetting() const {
    return (m_config["tokenizer_class"].isNull() ? m_model : m_config)["tokenizer_class"];
}

std::string Options::namedClass() const {
    const Setting named = classSetting();
    std::string name = named.isNull() ? "" : named.text();
    for (const std::string_view suffix : {"Fast", "Tokenizer"}) {
        if (name.ends_with(suffix)) {
            name.resize(name.size() - suffix.size());
        }
    }
    return name;
}

void Options::requireClass(const std::vector<std::string>& names) const {
    if (const Setting named = classSetting();
        !named.isNull() && std::ranges::count(names, namedClass()) == 0) {
        named.refuse("the tokenizer class \"" + named.text() + "\"");
    }
}

std::string Options::modelType() const {
    const Setting type = m_model["model_type"];
    return type.isText() ? type.text() : "";
}

SpecialTexts Options::specialTexts() const {
    SpecialTexts texts;
    for (const Setting& file : {m_config, m_special}) {
        for (const Setting& entry : file.isNull() ? std::vector<Setting>() : file.members()) {
            const Setting token = (*this)[entry.key()];
            const Setting spelling = token.isObject() ? token["content"] : token;
            // The first conversions of Llama name an empty text for every role.
            if (entry.key().ends_with("_token") && spelling.isText() && spelling.isSet()) {
                texts[entry.key()] = spelling.text();
            }
        }
    }
    return texts;
}

std::string textOf(const Setting& token) {
    if (token.isNull()) {
        return "";
    }
    return token.isText() ? token.text() : token["content"].text();
}

} // namespace headway::tokenizer
