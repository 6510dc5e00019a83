#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace headway {

struct JsonObjectText {
    std::int64_t line = 0;
    std::string text;
};

/// Cuts JSONL or a JSON array into its objects without parsing them, so that each keeps its line
/// however the file is indented. Comment lines and Markdown fences between objects are passed over,
/// and the NaN and Infinity that Python writes become null.
std::vector<JsonObjectText> splitJsonObjects(std::string_view text, const std::string& source);

} // namespace headway
