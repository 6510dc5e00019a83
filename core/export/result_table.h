#pragma once

#include "core/base/files.h"

#include <optional>
#include <string>
#include <vector>

namespace headway {

struct TableCell {
    std::string text;             ///< What people read.
    std::optional<double> number; ///< Sorts the cell. Never set it for a user's or a model's text.
    /// What CSV holds in place of the text: the unrounded number, alone or with its interval's
    /// ends.
    std::vector<double> exact{};

    bool operator==(const TableCell&) const = default;
};

struct ResultTable {
    std::string title;
    std::vector<std::string> columns;
    std::vector<std::vector<TableCell>> rows; ///< A short row is filled with empty cells.
    std::vector<std::string> notes;

    bool operator==(const ResultTable&) const = default;
};

enum class TableFormat { Csv, Markdown, Latex };

/// Every text stays text in the format. CSV has neither the title nor the notes, and gives an
/// interval's ends columns of their own.
std::string formatTable(const ResultTable& table, TableFormat format);

/// By the extension: .csv, .md or .tex. Throws InputError for any other.
TableFormat tableFormatOf(const Path& file);
void saveTable(const ResultTable& table, const Path& file);

} // namespace headway
