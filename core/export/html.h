#pragma once

#include "core/export/result_table.h"

namespace headway {

/// Stays text in an element or a quoted attribute. Control characters and bytes that are not UTF-8
/// become U+FFFD.
std::string htmlText(std::string_view text);

/// The first `characters` of a text, and "…" if there are more.
std::string clipped(std::string_view text, std::size_t characters);

/// A list of plain texts, of which only the first `most` are shown. Empty if there are none.
std::string htmlNotes(const std::vector<std::string>& notes, std::size_t most);
/// With its title and notes. It says how many rows it left out.
std::string htmlTable(const ResultTable& table, std::size_t mostRows);

} // namespace headway
