#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace headway {

/// Whether the trimmed line is one of WikiText's: "= Title =", "= = Section = =".
bool isHeading(std::string_view line);

/// The trimmed lines of decoded text, without blank ones and headings. In hard-wrapped text with
/// blank lines between its paragraphs, each paragraph's lines are joined by spaces.
std::vector<std::string> splitDocuments(std::string_view text, std::vector<std::string>& notes);

} // namespace headway
