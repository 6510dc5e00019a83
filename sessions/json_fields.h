#pragma once

#include "core/base/json.h"
#include "core/base/names.h"
#include "sessions/request_json.h"

// Defines toJsonText and fromJsonText. Only a feature's own *_json.cpp includes this. There, each
// struct lists its fields once, for both reading and writing, in the namespace headway itself:
//
//     void fields(FooRequest& request, auto&& field) {
//         field("model", request.model);
//         field("steps", request.steps);
//     }
//     template std::string toJsonText(const FooRequest&);
//     template FooRequest fromJsonText(const std::string&);
//
// A field is a number, a text, a named enum, a HeadId, a struct with fields, or an optional or a
// vector of those. A request's "model" is a ModelChoice: the command line's default for --model.

namespace headway {

void fields(ModelChoice& model, auto&& field) {
    field("name", model.name);
    field("revision", model.revision);
    field("dtype", model.compute.precision);
    field("device", model.compute.device);
    field("threads", model.compute.threads);
}

void fields(HeadSetting& setting, auto&& field) {
    field("head", setting.head);
    field("enabled", setting.enabled);
    field("scale", setting.scale);
}

void fields(AddedConcept& added, auto&& field) {
    field("run", added.run);
    field("enabled", added.enabled);
    field("alpha", added.alpha);
    field("top_k", added.topK);
    field("direction", added.direction);
}

void fields(Steering& steering, auto&& field) {
    field("enabled", steering.enabled);
    field("alpha", steering.alpha);
    field("top_k", steering.topK);
    field("picked", steering.picked);
    field("adjusted", steering.adjusted);
    field("direction", steering.direction);
    field("positions", steering.positions);
    field("added", steering.added);
}

namespace json_fields {

template <typename T, template <typename...> typename Template>
constexpr bool isA = false;
template <template <typename...> typename Template, typename... Arguments>
constexpr bool isA<Template<Arguments...>, Template> = true;

template <typename T>
constexpr bool isPlain = std::is_arithmetic_v<T> || std::is_same_v<T, std::string>;

template <typename T>
Json encodeValue(const T& value) {
    Json json;
    if constexpr (isPlain<T>) {
        json = value;
    } else if constexpr (std::is_enum_v<T>) {
        json = nameOf(value);
    } else if constexpr (std::is_same_v<T, HeadId>) {
        json = value.name();
    } else if constexpr (isA<T, std::optional>) {
        json = value ? encodeValue(*value) : Json();
    } else if constexpr (isA<T, std::vector>) {
        json = Json::array();
        for (const auto& item : value) {
            json.push_back(encodeValue(item));
        }
    } else {
        // One list of fields serves reading too, so it takes what it could change.
        T copy = value;
        fields(copy, [&](const char* key, const auto& field) { json[key] = encodeValue(field); });
    }
    return json;
}

template <typename T>
void decodeValue(const Json& json, T& value) {
    if (json.is_null()) {
        return;
    }
    if constexpr (isPlain<T>) {
        json.get_to(value);
    } else if constexpr (std::is_enum_v<T>) {
        value = parseName<T>(json.get<std::string>());
    } else if constexpr (std::is_same_v<T, HeadId>) {
        value = HeadId::parse(json.get<std::string>());
    } else if constexpr (isA<T, std::optional>) {
        decodeValue(json, value.emplace());
    } else if constexpr (isA<T, std::vector>) {
        value.clear();
        for (const Json& item : json) {
            decodeValue(item, value.emplace_back());
        }
    } else {
        fields(value,
               [&](const char* key, auto& field) { decodeValue(json.value(key, Json()), field); });
    }
}

} // namespace json_fields

template <typename T>
std::string toJsonText(const T& value) {
    return dumpJson(json_fields::encodeValue(value));
}

template <typename T>
T fromJsonText(const std::string& text) {
    T value;
    try {
        json_fields::decodeValue(parseJson(text, "A request in the session"), value);
    } catch (const Json::exception& error) {
        throw InputError(concat("A request in the session cannot be read (", error.what(), ")."),
                         "The file was changed by another program; open a copy from before.");
    }
    return value;
}

} // namespace headway
