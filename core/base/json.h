#pragma once

#include "core/base/files.h"

#include <nlohmann/json.hpp>

#include <string>
#include <string_view>

namespace headway {

using Json = nlohmann::json;
/// Keeps an object's keys in the order they came, at the price of a linear look-up.
using OrderedJson = nlohmann::ordered_json;

/// Throws InputError, naming `source` and the place, if the text is not JSON or nests too deeply.
Json parseJson(std::string_view text, const std::string& source);
OrderedJson parseOrderedJson(std::string_view text, const std::string& source);
Json readJsonFile(const Path& file);

/// Never fails: bytes that are not UTF-8 become U+FFFD. An indent of -1 gives one line.
std::string dumpJson(const Json& value, int indent = -1);

} // namespace headway
