#include "core/base/json.h"

#include "core/base/error.h"
#include "core/base/format.h"

namespace headway {
namespace {

/// Copying and comparing a value recurse, so its depth must be bounded.
void checkDepth(std::string_view text, const std::string& source) {
    constexpr int maxDepth = 200;
    int depth = 0;
    bool inString = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (c == '"') {
            inString = !inString;
        } else if (inString) {
            i += c == '\\' ? 1 : 0;
        } else if (c == ']' || c == '}') {
            --depth;
        } else if ((c == '[' || c == '{') && ++depth > maxDepth) {
            throw InputError(concat(source, " nests more than ", maxDepth, " levels deep."),
                             "Check that it is the right file.");
        }
    }
}

template <typename Value>
Value parse(std::string_view text, const std::string& source) {
    checkDepth(text, source);
    try {
        return Value::parse(text);
    } catch (const Json::exception& error) {
        // The message starts with a tag such as "[json.exception.parse_error.101] ", and may end
        // with a quotation of any length.
        std::string_view reason = error.what();
        reason.remove_prefix(reason.find("] ") + 2);
        reason = reason.substr(0, reason.find("; last read"));
        throw InputError(concat(source, " is not valid JSON (", reason, ")."),
                         "Correct the file, or fetch it again if it was cut short.");
    }
}

} // namespace

Json parseJson(std::string_view text, const std::string& source) {
    return parse<Json>(text, source);
}

OrderedJson parseOrderedJson(std::string_view text, const std::string& source) {
    return parse<OrderedJson>(text, source);
}

Json readJsonFile(const Path& file) {
    return parseJson(readFile(file), file.string());
}

std::string dumpJson(const Json& value, int indent) {
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace headway
