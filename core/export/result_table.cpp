#include "core/export/result_table.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/export/escaping.h"

#include <algorithm>

namespace headway {
namespace {

using Cells = std::vector<TableCell>;

/// The header, then the rows, all of one length.
std::vector<Cells> gridOf(const ResultTable& table) {
    std::vector<Cells> grid(1);
    for (const std::string& column : table.columns) {
        grid.front().push_back({column});
    }
    grid.insert(grid.end(), table.rows.begin(), table.rows.end());
    const std::size_t width = std::ranges::max(grid, {}, &Cells::size).size();
    for (Cells& row : grid) {
        row.resize(std::max<std::size_t>(width, 1));
    }
    return grid;
}

bool isNumeric(const std::vector<Cells>& grid, std::size_t column) {
    return std::ranges::any_of(grid,
                               [&](const Cells& row) { return row[column].number.has_value(); });
}

template <typename Escape>
std::string joined(const Cells& row, std::string_view separator, const Escape& escape) {
    std::vector<std::string> texts(row.size());
    std::ranges::transform(row, texts.begin(), escape);
    return join(texts, separator);
}

/// With each cell's exact numbers in place of its text.
std::vector<Cells> spreadOut(const std::vector<Cells>& grid) {
    std::vector<Cells> wide(grid.size());
    for (std::size_t column = 0; column < grid.front().size(); ++column) {
        const bool hasEnds = std::ranges::any_of(
            grid, [&](const Cells& row) { return row[column].exact.size() > 1; });
        for (std::size_t row = 0; row < grid.size(); ++row) {
            const TableCell& cell = grid[row][column];
            const std::size_t end = wide[row].size() + (hasEnds ? 3 : 1);
            for (const double number : cell.exact) {
                wide[row].push_back({concat(number), number});
            }
            if (cell.exact.empty()) {
                wide[row].push_back(cell);
            }
            if (row == 0) {
                wide[row].insert(wide[row].end(), {{cell.text + " low"}, {cell.text + " high"}});
            }
            wide[row].resize(end);
        }
    }
    return wide;
}

std::string asCsv(const std::vector<Cells>& grid) {
    std::string out;
    for (const Cells& row : grid) {
        const std::string line = joined(row, ",", [](const TableCell& cell) {
            return csvField(cell.number ? cell.text : withoutFormula(cell.text));
        });
        // Readers skip an empty line.
        out += (line.empty() ? "\"\"" : line) + "\r\n";
    }
    return out;
}

std::string asMarkdown(const ResultTable& table, const std::vector<Cells>& grid) {
    const auto line = [](const Cells& row) {
        return "| " +
               joined(row, " | ", [](const TableCell& cell) { return markdownText(cell.text); }) +
               " |\n";
    };
    std::string out = table.title.empty() ? "" : "### " + markdownText(table.title) + "\n\n";
    out += line(grid.front()) + "|";
    for (std::size_t column = 0; column < grid.front().size(); ++column) {
        out += isNumeric(grid, column) ? "--:|" : "---|";
    }
    out += "\n";
    for (std::size_t row = 1; row < grid.size(); ++row) {
        out += line(grid[row]);
    }
    for (const std::string& note : table.notes) {
        out += "\n" + markdownParagraph(note) + "\n";
    }
    return out;
}

/// Numbers go to the right. Columns of long texts wrap, and share most of the line.
std::string latexColumns(const std::vector<Cells>& grid) {
    constexpr std::size_t longText = 48;
    std::string kinds;
    for (std::size_t column = 0; column < grid.front().size(); ++column) {
        const bool wraps = std::ranges::any_of(
            grid, [&](const Cells& row) { return row[column].text.size() > longText; });
        const char text = wraps ? 'p' : 'l';
        kinds += isNumeric(grid, column) ? 'r' : text;
    }
    std::string out;
    for (const char kind : kinds) {
        out += kind;
        if (kind == 'p') {
            const auto wrapping = static_cast<double>(std::ranges::count(kinds, 'p'));
            out += concat("{", fixed(0.6 / wrapping, 2), "\\linewidth}");
        }
    }
    return out;
}

std::string asLatex(const ResultTable& table, const std::vector<Cells>& grid) {
    // A float cannot break across pages.
    constexpr std::size_t rowsOnAPage = 40;
    const bool isLong = table.rows.size() > rowsOnAPage;
    const auto line = [](const Cells& row) {
        const std::string text =
            joined(row, " & ", [](const TableCell& cell) { return latexText(cell.text); });
        // The rule or \\ before it would take these as its own argument.
        const bool risky = trimmed(text).starts_with('[') || trimmed(text).starts_with('*');
        return concat(risky ? "{}" : "", text, " \\\\\n");
    };
    const std::string caption = table.title.empty() ? ""
                                                    : concat("\\caption{", latexText(table.title),
                                                             isLong ? "} \\\\\n" : "}\n");
    const std::string columns = concat("{", latexColumns(grid), "}\n");

    // A table that is wider than the line shrinks to it.
    const char* fitted =
        "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n";
    std::string out =
        isLong ? concat("% Needs \\usepackage{booktabs,longtable}\n\\begin{longtable}", columns,
                        caption)
               : concat("% Needs \\usepackage{booktabs,graphicx}\n\\begin{table}\n\\centering\n",
                        caption, fitted, "\\begin{tabular}", columns);
    const std::string head = concat("\\toprule\n", line(grid.front()), "\\midrule\n");
    out += isLong ? concat(head, "\\endfirsthead\n", head, "\\endhead\n") : head;
    for (std::size_t row = 1; row < grid.size(); ++row) {
        out += line(grid[row]);
    }
    out += isLong ? "\\bottomrule\n\\end{longtable}\n" : "\\bottomrule\n\\end{tabular}}\n";
    for (const std::string& note : table.notes) {
        out += concat("\\par{\\footnotesize ", latexText(note), "\\par}\n");
    }
    return isLong ? out : out + "\\end{table}\n";
}

} // namespace

std::string formatTable(const ResultTable& table, TableFormat format) {
    const std::vector<Cells> grid = gridOf(table);
    if (format == TableFormat::Csv) {
        return asCsv(spreadOut(grid));
    }
    return format == TableFormat::Markdown ? asMarkdown(table, grid) : asLatex(table, grid);
}

TableFormat tableFormatOf(const Path& file) {
    const std::string extension = asciiLower(file.extension().string());
    if (extension == ".csv") {
        return TableFormat::Csv;
    }
    if (extension == ".md") {
        return TableFormat::Markdown;
    }
    if (extension == ".tex") {
        return TableFormat::Latex;
    }
    throw InputError(concat("The name ", file.string(), " does not tell a format for the table."),
                     "End it in .csv, .md or .tex.");
}

void saveTable(const ResultTable& table, const Path& file) {
    writeFile(file, formatTable(table, tableFormatOf(file)));
}

} // namespace headway
