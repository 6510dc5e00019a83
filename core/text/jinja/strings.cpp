#include "core/text/jinja/strings.h"

#include "core/text/jinja/failure.h"
#include "core/text/jinja/printing.h"
#include "core/text/unicode.h"

#include <cstring>
#include <set>

namespace headway::jinja {
namespace {

List splitAtSpaces(std::string_view text, std::int64_t cuts) {
    List parts;
    while (!(text = withoutLeading(text, isPythonSpace)).empty()) {
        const std::string_view rest =
            std::ssize(parts) == cuts
                ? ""
                : withoutLeading(text, [](char32_t code) { return !isPythonSpace(code); });
        parts.emplace_back(std::string(text.substr(0, text.size() - rest.size())));
        checkSize(parts.size() * sizeof(Value));
        text = rest;
    }
    return parts;
}

} // namespace

bool isPythonSpace(char32_t code) {
    return isWhiteSpace(code) || (code >= 0x1C && code <= 0x1F);
}

std::size_t placeOf(std::string_view part, std::string_view text) {
    if (part.empty() || text.empty()) {
        return text.find(part);
    }
    const void* found = ::memmem(text.data(), text.size(), part.data(), part.size());
    return found == nullptr ? std::string_view::npos
                            : static_cast<const char*>(found) - text.data();
}

std::string stripped(std::string_view text, const Value& unwanted, Ends ends) {
    std::set<char32_t> codes;
    if (!unwanted.isAbsent()) {
        for (const std::string_view character : characters(unwanted.text())) {
            codes.insert(firstUnit(character).code);
        }
    }
    const auto isUnwanted = [&](char32_t code) {
        return unwanted.isAbsent() ? isPythonSpace(code) : codes.contains(code);
    };
    if (ends != Ends::Right) {
        text = withoutLeading(text, isUnwanted);
    }
    return std::string(ends == Ends::Left ? text : withoutTrailing(text, isUnwanted));
}

List split(std::string_view text, const Value& separator, const Value& limit) {
    const std::int64_t cuts = limit.isAbsent() ? -1 : limit.integer();
    if (separator.isAbsent()) {
        return splitAtSpaces(text, cuts);
    }
    if (separator.text().empty()) {
        refuse("an empty string to split at or to replace");
    }
    List parts;
    while (true) {
        const std::size_t end =
            std::ssize(parts) == cuts ? std::string_view::npos : placeOf(separator.text(), text);
        parts.emplace_back(std::string(text.substr(0, end)));
        checkSize(parts.size() * sizeof(Value));
        if (end == std::string_view::npos) {
            return parts;
        }
        text.remove_prefix(end + separator.text().size());
    }
}

std::string replaced(std::string_view text, const std::string& old, const std::string& replacement,
                     const Value& limit) {
    return joined(split(text, old, limit), replacement);
}

std::string joined(const List& items, std::string_view separator) {
    std::string text;
    for (const Value& item : items) {
        text += &item == &items.front() ? "" : separator;
        text += toText(item);
        checkSize(text.size());
    }
    return text;
}

std::string capitalized(std::string_view text) {
    return titled(text, [](std::string_view) { return false; });
}

std::string titled(std::string_view text, bool (*endsWord)(std::string_view character)) {
    std::string result;
    bool startsWord = true;
    for (const std::string_view character : characters(text)) {
        result += startsWord ? upperCase(character) : lowerCase(character);
        startsWord = endsWord(character);
    }
    return result;
}

} // namespace headway::jinja
