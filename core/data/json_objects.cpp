#include "core/data/json_objects.h"

#include "core/base/format.h"
#include "core/data/messages.h"

#include <algorithm>

namespace headway {
namespace {

/// Of the word that Python writes for a number that JSON lacks, if the text starts with one.
std::size_t lengthOfNonNumber(std::string_view text) {
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
        if (text.starts_with(word)) {
            return word.size();
        }
    }
    return 0;
}

/// Removes the object that `rest` starts with. A broken one is left for the parser to describe.
std::string takeObject(std::string_view& rest) {
    std::string object;
    std::int64_t depth = 0;
    bool inString = false;
    do {
        if (const std::size_t length = inString ? 0 : lengthOfNonNumber(rest); length > 0) {
            object += "null";
            rest.remove_prefix(length);
            continue;
        }
        const char c = rest.front();
        const std::size_t length =
            std::min<std::size_t>(inString && c == '\\' ? 2 : 1, rest.size());
        object += rest.substr(0, length);
        rest.remove_prefix(length);
        if (c == '"') {
            inString = !inString;
        } else if (inString && c == '\n') {
            break;
        } else if (!inString && (c == '{' || c == '}')) {
            depth += c == '{' ? 1 : -1;
        }
    } while (depth > 0 && !rest.empty());
    return object;
}

} // namespace

std::vector<JsonObjectText> splitJsonObjects(std::string_view text, const std::string& source) {
    std::vector<JsonObjectText> objects;
    std::int64_t line = 1;
    bool inArray = false;
    while (!text.empty()) {
        const char c = text.front();
        if (c == '{') {
            objects.push_back({line, takeObject(text)});
            line += std::ranges::count(objects.back().text, '\n');
        } else if (c == '#' || text.starts_with("//") || text.starts_with("```")) {
            text.remove_prefix(std::min(text.find('\n'), text.size()));
        } else if (c == (inArray ? ']' : '[')) {
            inArray = !inArray;
            text.remove_prefix(1);
        } else if (c == ',' || c == ' ' || c == '\t' || c == '\n') {
            line += c == '\n' ? 1 : 0;
            text.remove_prefix(1);
        } else {
            throw errorAt(
                source, line,
                concat(excerpt(text.substr(0, text.find('\n'))), " is not a JSON object."),
                "Write one {…} on each line, or one list of them.");
        }
    }
    if (inArray) {
        throw errorAt(source, line, "the file ends before its list does.",
                      "Correct the file, or fetch it again if it was cut short.");
    }
    return objects;
}

} // namespace headway
