#include "core/data/delimited.h"

#include "core/base/format.h"
#include "core/data/fields.h"
#include "core/data/header.h"
#include "core/data/header_guess.h"
#include "core/data/messages.h"

#include <algorithm>

namespace headway {
namespace {

constexpr std::int64_t lastHeaderLine = 100;

struct Start {
    Header header;
    char delimiter = ',';
    std::size_t offset = 0;
    std::int64_t line = 0;
    bool hasHeader = true;
};

bool isBlank(const std::string& field) {
    return trimmed(field).empty();
}

/// A table copied from a Markdown page may still have its fences. In a table of one column, a line
/// that starts with # is a row like any other.
bool isComment(const std::string& line, std::size_t columns) {
    return line == "```" || (columns > 1 && (line.starts_with('#') || line.starts_with("```")));
}

/// Those of the candidates that the line has. A header with none heads a single column, whose cells
/// need no quotes around a comma, so it gets a delimiter that no text has.
std::string delimitersIn(std::string_view line, std::string candidates, const std::string& source) {
    std::erase_if(candidates, [&](char c) { return line.find(c) == std::string_view::npos; });
    if (candidates.empty()) {
        return asciiLower(source).ends_with(".tsv") ? "\t" : "\x1F";
    }
    return candidates;
}

/// The delimiter that parts the line into two sentences, which no header's names are.
std::optional<char> delimiterOfPair(std::string_view line) {
    const auto isSentence = [](const std::string& field) {
        return trimmed(field).find(' ') != std::string_view::npos;
    };
    for (const char delimiter : {'\t', '|', ';', ','}) {
        const SplitText split = splitFields(line, delimiter, Quoting::Standard, 1);
        if (!split.records.empty() && split.records.front().fields.size() == 2 &&
            std::ranges::all_of(split.records.front().fields, isSentence)) {
            return delimiter;
        }
    }
    return std::nullopt;
}

std::optional<Start> findHeader(std::string_view text, const std::vector<Layout>& layouts,
                                Table& table, const Dialect& dialect) {
    std::string delimiters = ",\t;|";
    Tally skipped;
    std::string_view first;
    std::size_t offset = 0;
    for (std::int64_t line = 1; line <= lastHeaderLine && offset < text.size(); ++line) {
        const std::string_view content = text.substr(offset, text.find('\n', offset) - offset);
        const std::string_view hint = content.substr(content.starts_with('"') ? 1 : 0, 5);
        if (hint.size() == 5 && asciiLower(hint).starts_with("sep=")) {
            // One byte of a longer character would cut others in two.
            if (static_cast<unsigned char>(hint.back()) >= 0x80) {
                throw errorAt(table.source, line, "the delimiter after sep= is not ASCII.",
                              "Save the table with commas, tabs or semicolons.");
            }
            delimiters.insert(0, 1, hint.back());
        } else if (content.find_first_not_of(delimiters + " \"") != std::string_view::npos) {
            for (const char delimiter : delimitersIn(content, delimiters, table.source)) {
                const SplitText split = splitFields(content, delimiter, Quoting::Standard, line);
                if (const auto header =
                        matchHeader(split.records.front().fields, layouts, table.source, line)) {
                    skipped.report("Lines above the header that were skipped", table.notes);
                    return Start{*header, delimiter, offset, line};
                }
            }
            skipped.add(line);
            first = first.empty() ? content : first;
        }
        offset += content.size() + 1;
    }
    if (const auto delimiter = dialect.headerlessPairs ? delimiterOfPair(first) : std::nullopt) {
        Header header{0, {0, 1}};
        header.places.resize(layouts.front().size());
        return Start{header, *delimiter, 0, 1, false};
    }
    return std::nullopt;
}

InputError noHeader(std::string_view text, const std::vector<Layout>& layouts,
                    const std::string& source, const Dialect& dialect) {
    const GuessedHeader guess = guessHeader(text);
    const std::vector<std::string> names =
        guess.records.empty() ? std::vector<std::string>() : guess.records.front().fields;
    return {concat(source, " has no header that names the needed columns; its table starts with ",
                   excerpt(join(names, std::string(1, guess.delimiter))), ".",
                   describeLack(names, layouts)),
            concat("Start it with a line that names these columns: ", describe(layouts), ".",
                   dialect.otherRemedy)};
}

SplitText splitFrom(const Start& start, std::string_view text, const std::string& source,
                    const Dialect& dialect) {
    text.remove_prefix(start.offset);
    SplitText split = splitFields(text, start.delimiter, Quoting::Standard, start.line);
    // Many programs write TSV with no quoting at all. One odd quote shows that this one did.
    if (start.delimiter == '\t' && split.firstOddQuote) {
        return splitFields(text, start.delimiter, Quoting::None, start.line);
    }
    if (start.delimiter == '\t' && !dialect.unquotedColumn.empty()) {
        // Two stray quotes can pass for a quoted text that spans rows.
        SplitText bare = splitFields(text, start.delimiter, Quoting::None, start.line);
        const std::vector<std::string>& names = bare.records.front().fields;
        const auto isWhole = [&](const SplitText::Record& record) {
            return record.fields.size() == names.size() ||
                   std::ranges::all_of(record.fields, isBlank);
        };
        if ((bare.records.size() != split.records.size() &&
             std::ranges::all_of(bare.records, isWhole)) ||
            (std::ranges::count(names, dialect.unquotedColumn) > 0 &&
             text.find("\"\"") == std::string_view::npos)) {
            return bare;
        }
    }
    if (split.firstBrokenQuote) {
        throw errorAt(source, *split.firstBrokenQuote, "a quoted text is not closed properly.",
                      "End it with a quote, and write each quote inside it twice (\"\").");
    }
    return split;
}

Row rowOf(const SplitText::Record& record, const Header& header, const Layout& layout,
          const std::string& source) {
    Row row{record.line, std::vector<Cell>(layout.size())};
    for (std::size_t column = 0; column < layout.size(); ++column) {
        const std::optional<std::size_t> place = header.places[column];
        if (!place) {
            continue;
        }
        row.cells[column].kind = Cell::Kind::Text;
        if (*place < record.fields.size()) {
            row.cells[column].text = record.fields[*place];
        } else if (layout[column].required) {
            throw errorAt(
                source, record.line,
                concat("the row ends before its ", layout[column].names.front(), "."),
                "Complete the row. A text with a line break in it needs quotes around it.");
        }
    }
    return row;
}

} // namespace

void readDelimited(std::string_view text, const std::vector<Layout>& layouts, Table& table,
                   const Dialect& dialect) {
    const std::optional<Start> found = findHeader(text, layouts, table, dialect);
    if (!found) {
        throw noHeader(text, layouts, table.source, dialect);
    }
    const Start& start = *found;
    table.layout = start.header.layout;
    const SplitText split = splitFrom(start, text, table.source, dialect);
    const std::vector<std::string> names =
        start.hasHeader ? split.records.front().fields : std::vector<std::string>(2);
    Tally comments;
    for (const SplitText::Record& record : split.records) {
        const std::vector<std::string>& fields = record.fields;
        // The header comes again where files were joined end to end.
        if (fields == names || std::ranges::all_of(fields, isBlank)) {
            continue;
        }
        if (fields.size() == 1 && isComment(fields.front(), names.size())) {
            comments.add(record.line);
            continue;
        }
        if (fields.size() > names.size() &&
            !std::all_of(fields.begin() + std::ssize(names), fields.end(), isBlank)) {
            throw errorAt(
                table.source, record.line,
                concat("the row has ", fields.size(),
                       start.hasHeader ? " cells, but the header has " : " cells, but a pair has ",
                       names.size(), "."),
                concat("Put quotes around a text that has ",
                       start.delimiter == '\t' ? "a tab" : concat("\"", start.delimiter, "\""),
                       " in it."));
        }
        table.rows.push_back(rowOf(record, start.header, layouts[table.layout], table.source));
    }
    comments.report("Comment lines that were skipped", table.notes);
}

FirstRows firstDelimitedRows(std::string_view text, const std::string& source,
                             const std::vector<Layout>& layouts, std::size_t count) {
    Table unused{source};
    std::optional<Start> start;
    try {
        start = findHeader(text, layouts, unused, {});
    } catch (const InputError&) {
        // A column that is there twice is worth seeing.
    }
    const std::vector<SplitText::Record> records =
        start ? firstRecords(text.substr(start->offset), start->delimiter, start->line)
              : guessHeader(text).records;
    FirstRows first;
    for (std::size_t i = 0; i < records.size() && i <= count; ++i) {
        if (i == 0) {
            first.names = records[i].fields;
            continue;
        }
        Row& row = first.rows.emplace_back(Row{records[i].line});
        for (const std::string& field : records[i].fields) {
            row.cells.push_back({Cell::Kind::Text, field});
        }
    }
    return first;
}

} // namespace headway
