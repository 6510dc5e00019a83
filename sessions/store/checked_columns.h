#pragma once

#include "core/base/json.h"
#include "sessions/store/sql.h"

#include <algorithm>

// Columns that SQLite's types do not keep sound.

namespace headway {

/// A column's JSON list of numbers or of texts. `what` is as in requireIntact.
template <typename T>
std::vector<T> listIn(const SQLite::Column& column, std::string_view what) {
    const Json list = parseJson(column.getString(), "A list in the session");
    const auto fits = [](const Json& value) {
        return std::is_arithmetic_v<T> ? value.is_number() : value.is_string();
    };
    requireIntact(list.is_array() && std::all_of(list.begin(), list.end(), fits), what);
    return list.get<std::vector<T>>();
}

/// How many decimals a figure is shown with. A stream makes room for them all on the stack.
inline int decimalsIn(const SQLite::Column& column) {
    requireIntact(column.getInt64() >= 0 && column.getInt64() <= 17, "figures");
    return column.getInt();
}

} // namespace headway
