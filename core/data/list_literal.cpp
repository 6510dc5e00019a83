#include "core/data/list_literal.h"

#include "core/base/format.h"
#include "core/base/json.h"

namespace headway {
namespace {

/// Removes the quoted string that `rest` starts with, and writes it as JSON does. One that is not
/// closed stays open.
std::string takeAsJson(std::string_view& rest) {
    const char quote = rest.front();
    std::string json = "\"";
    for (rest.remove_prefix(1); !rest.empty(); rest.remove_prefix(1)) {
        if (rest.front() == quote) {
            rest.remove_prefix(1);
            return json + '"';
        }
        if (rest.front() == '\\' && rest.size() > 1) {
            rest.remove_prefix(1);
            const char escaped = rest.front();
            json += escaped == '\'' ? "'" : (escaped == 'x' ? "\\u00" : std::string{'\\', escaped});
        } else {
            json += rest.front() == '"' ? "\\\"" : rest.substr(0, 1);
        }
    }
    return json;
}

} // namespace

std::optional<std::vector<std::string>> parseListLiteral(std::string_view text) {
    text = trimmed(text);
    if (!text.starts_with('[') || !text.ends_with(']')) {
        return std::nullopt;
    }
    std::vector<std::string> items;
    for (text = trimmed(text.substr(1, text.size() - 2)); !text.empty();) {
        if (text.front() != '"' && text.front() != '\'') {
            return std::nullopt;
        }
        const Json item = Json::parse(takeAsJson(text), nullptr, false);
        if (!item.is_string()) {
            return std::nullopt;
        }
        items.push_back(item.get<std::string>());
        text = trimmed(text);
        text = trimmed(text.substr(text.starts_with(',') ? 1 : 0));
    }
    return items;
}

} // namespace headway
