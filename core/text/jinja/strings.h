#pragma once

#include "core/text/jinja/value.h"

namespace headway::jinja {

// Python's string methods. An absent argument has Python's default.

/// Unlike Unicode, Python counts the four ASCII separators as white space.
bool isPythonSpace(char32_t code);

/// As std::string_view::find, but in linear time whatever the texts.
std::size_t placeOf(std::string_view part, std::string_view text);

enum class Ends { Left, Right, Both };

std::string stripped(std::string_view text, const Value& unwanted, Ends ends);
List split(std::string_view text, const Value& separator, const Value& limit);
std::string replaced(std::string_view text, const std::string& old, const std::string& replacement,
                     const Value& limit);
std::string joined(const List& items, std::string_view separator);
std::string capitalized(std::string_view text);
/// A word starts after each character that passes the test.
std::string titled(std::string_view text, bool (*endsWord)(std::string_view character));

} // namespace headway::jinja
