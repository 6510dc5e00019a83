#include "core/export/html.h"

#include "core/base/format.h"

#include <utf8proc.h>

#include <algorithm>
#include <map>

namespace headway {
namespace {

constexpr std::size_t longestCell = 300;
constexpr std::size_t longestNote = 1500;
constexpr std::size_t mostNotes = 40;

struct Character {
    std::string_view bytes;
    utf8proc_int32_t code = 0; ///< Negative for a byte that is not UTF-8.
};

Character takeCharacter(std::string_view& text) {
    utf8proc_int32_t code = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         std::ssize(text), &code);
    const Character first{text.substr(0, length > 0 ? length : 1), length > 0 ? code : -1};
    text.remove_prefix(first.bytes.size());
    return first;
}

} // namespace

std::string htmlText(std::string_view text) {
    static const std::map<utf8proc_int32_t, std::string_view> spellings{
        {'&', "&amp;"},  {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"},
        {'\'', "&#39;"}, {'\n', "\n"},  {'\t', "\t"},  {'\r', "\r"}};
    std::string out;
    while (!text.empty()) {
        const auto [bytes, code] = takeCharacter(text);
        if (const auto spelling = spellings.find(code); spelling != spellings.end()) {
            out += spelling->second;
        } else if (code < ' ' || (code >= 0x7F && code < 0xA0) || code == 0xFFFE ||
                   code == 0xFFFF) {
            out += "\uFFFD";
        } else {
            out += bytes;
        }
    }
    return out;
}

std::string clipped(std::string_view text, std::size_t characters) {
    std::string_view rest = text;
    for (std::size_t taken = 0; taken < characters && !rest.empty(); ++taken) {
        takeCharacter(rest);
    }
    return concat(text.substr(0, text.size() - rest.size()), rest.empty() ? "" : "…");
}

std::string htmlNotes(const std::vector<std::string>& notes, std::size_t most) {
    std::string out;
    for (std::size_t i = 0; i < std::min(most, notes.size()); ++i) {
        out += "<li>" + htmlText(clipped(notes[i], longestNote)) + "</li>\n";
    }
    if (notes.size() > most) {
        out += concat("<li>And ", notes.size() - most, " more.</li>\n");
    }
    return out.empty() ? out : "<ul class=\"notes\">\n" + out + "</ul>\n";
}

std::string htmlTable(const ResultTable& table, std::size_t mostRows) {
    const auto cell = [&](const char* tag, std::size_t column, const std::string& text) {
        const bool numeric = std::ranges::any_of(table.rows, [&](const auto& row) {
            return column < row.size() && row[column].number.has_value();
        });
        return concat("<", tag, numeric ? " class=\"n\">" : ">",
                      htmlText(clipped(text, longestCell)), "</", tag, ">");
    };
    std::string out = "<div class=\"table\"><table>\n<caption>" +
                      htmlText(clipped(table.title, longestCell)) + "</caption>\n<thead><tr>";
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        out += cell("th", column, table.columns[column]);
    }
    out += "</tr></thead>\n<tbody>\n";
    for (std::size_t row = 0; row < std::min(mostRows, table.rows.size()); ++row) {
        const std::vector<TableCell>& cells = table.rows[row];
        out += "<tr>";
        for (std::size_t column = 0; column < table.columns.size(); ++column) {
            out += cell("td", column, column < cells.size() ? cells[column].text : "");
        }
        out += "</tr>\n";
    }
    std::vector<std::string> notes = table.notes;
    if (table.rows.size() > mostRows) {
        notes.insert(notes.begin(),
                     concat("These are the first ", mostRows, " of ", table.rows.size(), " rows."));
    }
    return out + "</tbody></table></div>\n" + htmlNotes(notes, mostNotes);
}

} // namespace headway
