#pragma once

#include "core/text/jinja/value.h"

namespace headway::jinja {

// Python's string methods. An absent argument has Python's default.

/// Unlike Unicode, Python counts the four ASCII separators as white space.
bool isPythonSpace(char32_t code);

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
