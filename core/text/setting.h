#pragma once

#include "core/base/files.h"
#include "core/text/token.h"

#include <nlohmann/json_fwd.hpp>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace headway {

/// A place in one of a tokenizer's JSON files. Reading it as the wrong type throws an InputError
/// that names the file and the place. What is missing reads as null.
class Setting {
public:
    static Setting load(const Path& file);
    /// For content that was put together from `file`, on which errors are laid.
    static Setting of(nlohmann::json content, const Path& file);

    Setting operator[](std::string_view key) const;
    /// The elements of a list; none for null.
    std::vector<Setting> items() const;
    /// The values of an object, each with its key().
    std::vector<Setting> members() const;
    const std::string& key() const { return m_key; }

    bool isNull() const;
    bool isText() const;
    bool isList() const;
    bool isObject() const;
    /// Whether it is anything but null, false, zero or an empty text.
    bool isSet() const;

    const std::string& text() const;
    bool flag(bool ifNull) const;
    TokenId id() const;

    /// `fault` goes on from the place's name: "is not a list".
    [[noreturn]] void reject(const std::string& fault) const;
    /// For a sound file that needs what is not implemented.
    [[noreturn]] void refuse(const std::string& feature) const;

private:
    struct Document;

    Setting child(const nlohmann::json& value, std::string key) const;

    std::shared_ptr<const Document> m_document;
    const nlohmann::json* m_value = nullptr;
    /// The parent's key, which says enough about the place and is cheap to carry.
    std::string m_section;
    std::string m_key;
};

} // namespace headway
