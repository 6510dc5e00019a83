#pragma once

#include "core/text/jinja/value.h"

#include <optional>

namespace headway::jinja {

/// As Python's `str`.
std::string toText(const Value& value);

struct JsonStyle {
    std::optional<std::int64_t> indent;
    bool asciiOnly = false;
};

/// As Python's `json.dumps`.
std::string toJson(const Value& value, const JsonStyle& style);

} // namespace headway::jinja
