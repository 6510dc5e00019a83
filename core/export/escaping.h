#pragma once

#include <string>
#include <string_view>

namespace headway {

// Each of these keeps any text as text in one format.

/// Quoted as RFC 4180 says, where that is needed.
std::string csvField(std::string_view text);
/// With a ' in front if a spreadsheet would take it for a formula.
std::string withoutFormula(std::string_view text);

/// On one line, for a cell or a heading.
std::string markdownText(std::string_view text);
/// For the start of a line, where it must not open a list or a block of code.
std::string markdownParagraph(std::string_view text);

/// In ASCII and on one line, for pdflatex with no packages. A character that it has no way to set
/// is written as its code: [U+4E2D].
std::string latexText(std::string_view text);

} // namespace headway
