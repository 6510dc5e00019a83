#include "core/text/setting.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/json.h"

#include <limits>

namespace headway {

struct Setting::Document {
    Path file;
    Json root;
};

Setting Setting::load(const Path& file) {
    return of(readJsonFile(file), file);
}

Setting Setting::of(Json content, const Path& file) {
    Setting root;
    root.m_document = std::make_shared<const Document>(Document{file, std::move(content)});
    root.m_value = &root.m_document->root;
    return root;
}

Setting Setting::child(const Json& value, std::string key) const {
    Setting result;
    result.m_document = m_document;
    result.m_value = &value;
    result.m_section = m_key;
    result.m_key = std::move(key);
    return result;
}

Setting Setting::operator[](std::string_view key) const {
    static const Json null;
    if (!isObject() && !isNull()) {
        reject("is not an object");
    }
    const auto found = m_value->find(key);
    return child(found == m_value->end() ? null : *found, std::string(key));
}

std::vector<Setting> Setting::items() const {
    if (!isList() && !isNull()) {
        reject("is not a list");
    }
    std::vector<Setting> result;
    result.reserve(m_value->size());
    for (const Json& item : *m_value) {
        result.push_back(child(item, std::to_string(result.size())));
    }
    return result;
}

std::vector<Setting> Setting::members() const {
    if (!isObject()) {
        reject("is not an object");
    }
    std::vector<Setting> result;
    result.reserve(m_value->size());
    for (const auto& [key, value] : m_value->get_ref<const Json::object_t&>()) {
        result.push_back(child(value, key));
    }
    return result;
}

bool Setting::isNull() const {
    return m_value->is_null();
}

bool Setting::isText() const {
    return m_value->is_string();
}

bool Setting::isList() const {
    return m_value->is_array();
}

bool Setting::isObject() const {
    return m_value->is_object();
}

bool Setting::isSet() const {
    if (isText()) {
        return !text().empty();
    }
    if (m_value->is_boolean()) {
        return flag(false);
    }
    return m_value->is_number() ? m_value->get<double>() != 0 : !isNull();
}

const std::string& Setting::text() const {
    if (!isText()) {
        reject("is not a text");
    }
    return m_value->get_ref<const std::string&>();
}

bool Setting::flag(bool ifNull) const {
    if (!m_value->is_boolean() && !isNull()) {
        reject("is neither true nor false");
    }
    return isNull() ? ifNull : m_value->get<bool>();
}

TokenId Setting::id() const {
    // Half the range leaves room to number the added tokens after any id.
    constexpr std::uint64_t largest = std::numeric_limits<TokenId>::max() / 2;
    if (!m_value->is_number_unsigned() || m_value->get<std::uint64_t>() > largest) {
        reject("is not a token id");
    }
    return m_value->get<TokenId>();
}

void Setting::reject(const std::string& fault) const {
    const std::string place =
        m_key.empty() ? "the content"
                      : concat('"', m_section, m_section.empty() ? "" : ".", m_key, '"');
    throw InputError(concat("In ", m_document->file.string(), ", ", place, " ", fault, "."),
                     "Correct the file, or fetch it again.");
}

void Setting::refuse(const std::string& feature) const {
    throw InputError(
        concat(m_document->file.string(), " uses ", feature, ", which Headway does not implement."),
        "Choose a model with a BPE or a WordPiece tokenizer, such as Llama, GPT-2 or BERT.");
}

} // namespace headway
