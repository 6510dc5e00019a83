#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace headway {

struct Column {
    /// The first of these that the file has is used. Case, spaces and punctuation do not matter.
    std::vector<std::string> names;
    bool required = true;
    /// Whether the user gave the name, so that its very spelling settles which column is meant.
    bool chosen = false;
};

/// The columns by which one kind of file is known. A file may have others, in any order.
using Layout = std::vector<Column>;

struct Cell {
    enum class Kind {
        Absent, ///< The file has no such optional column.
        Text,   ///< Also a JSON number or boolean, as written, and null, as empty text.
        List,
        Map,
        Deep, ///< A list or map of others. The items are their values, each under the nearest key.
    };
    struct Item {
        std::string key; ///< Empty in a list.
        std::string text;
    };

    Kind kind = Kind::Absent;
    std::string text;
    std::vector<Item> items; ///< In the file's order.
};

struct Row {
    std::int64_t line = 0;   ///< Where it starts, counted from 1. In Parquet, the row's number.
    std::vector<Cell> cells; ///< One for each column of the layout.
};

struct Table {
    std::string source;
    std::size_t layout = 0; ///< Which of the layouts the file has.
    std::vector<Row> rows;  ///< Without the empty ones.
    std::vector<std::string> notes;

    /// Throws InputError if the cell is a list or a map.
    const std::string& text(const Row& row, std::size_t column) const;
};

/// Reads CSV, TSV, JSONL, a JSON array of objects or Parquet, as people save them, by the first
/// layout that fits. `source` names the file in messages. Throws InputError, with the line, if none
/// fits or the file is ambiguous.
Table readTable(std::string_view bytes, const std::string& source,
                const std::vector<Layout>& layouts);

/// How one kind of file differs from others.
struct Dialect {
    /// A file whose first line is two sentences needs no header. They are the first layout's first
    /// two columns.
    bool headerlessPairs = false;
    /// A tab-separated file with a column of this name takes " as an ordinary character, unless a
    /// program has plainly quoted it since.
    std::string unquotedColumn;
    /// What else the user can do if no layout fits: a sentence, with a space before it.
    std::string otherRemedy{};
};
Table readTable(std::string_view bytes, const std::string& source,
                const std::vector<Layout>& layouts, const Dialect& dialect);

/// The start of a file, with every column that it has.
struct FirstRows {
    std::vector<std::string> names;
    std::vector<Row> rows; ///< A row may have fewer cells than there are names.
};
/// No layout has to fit, but one that does tells which line is the header.
FirstRows readFirstRows(std::string_view bytes, const std::string& source,
                        const std::vector<Layout>& layouts, std::size_t count);

} // namespace headway
