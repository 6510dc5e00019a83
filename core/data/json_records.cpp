#include "core/data/json_records.h"

#include "core/base/format.h"
#include "core/base/json.h"
#include "core/data/header.h"
#include "core/data/json_objects.h"
#include "core/data/messages.h"

#include <algorithm>

namespace headway {
namespace {

struct Record {
    std::int64_t line = 0;
    std::vector<std::string> keys;
    std::vector<Cell> cells;
};

/// Builds a record from the parser's events. Unlike a parsed document this keeps the order of keys
/// in linear time, and does not silently drop one that is repeated.
class RecordReader : public Json::json_sax_t {
public:
    RecordReader(const JsonObjectText& object, const std::string& source)
        : m_object(object), m_source(source), m_record{object.line} {}

    Record read() {
        Json::sax_parse(m_object.text, static_cast<Json::json_sax_t*>(this));
        return std::move(m_record);
    }

    bool null() override { return value(""); }
    bool boolean(bool truth) override { return value(truth ? "true" : "false"); }
    bool number_integer(std::int64_t number) override { return value(std::to_string(number)); }
    bool number_unsigned(std::uint64_t number) override { return value(std::to_string(number)); }
    bool number_float(double, const std::string& written) override {
        // pandas writes 3.0 for 3 in any column that has a gap.
        return value(written.substr(0, written.size() - (written.ends_with(".0") ? 2 : 0)));
    }
    bool string(std::string& text) override { return value(text); }
    bool binary(binary_t&) override { return true; }
    bool start_object(std::size_t) override { return enter(Cell::Kind::Map); }
    bool start_array(std::size_t) override { return enter(Cell::Kind::List); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool key(std::string& name) override {
        if (m_depth == 1) {
            m_record.keys.push_back(name);
            m_record.cells.push_back({Cell::Kind::Text});
        }
        m_itemKey = m_depth == 1 ? "" : name;
        return true;
    }

    bool parse_error(std::size_t position, const std::string&,
                     const Json::exception& error) override {
        // The parser counts lines from the object's start, so only its reason is of use.
        std::string_view reason = error.what();
        reason = reason.substr(0, reason.find("; last read"));
        const auto dash = reason.find(" - ");
        reason.remove_prefix(dash != std::string_view::npos ? dash + 3 : reason.find("] ") + 2);
        const auto before = std::string_view(m_object.text).substr(0, position - 1);
        throw errorAt(m_source, m_object.line + std::ranges::count(before, '\n'),
                      concat("this is not valid JSON (", reason.substr(0, 120), ")."),
                      "Correct this line or the one before, or fetch the file again if it was cut "
                      "short.");
    }

private:
    bool value(std::string text) {
        if (m_depth == 1) {
            m_record.cells.back().text = std::move(text);
        } else if (m_depth <= 3) {
            m_record.cells.back().items.push_back({m_itemKey, std::move(text)});
        }
        return true;
    }

    /// Each item of a list gets a copy of the nearest key, and no long one is ever looked for.
    void shortenKey() {
        if (constexpr std::size_t longestKey = 100; m_itemKey.size() > longestKey) {
            m_itemKey = excerpt(m_itemKey);
        }
    }

    bool enter(Cell::Kind kind) {
        shortenKey();
        if (++m_depth > 1) {
            m_record.cells.back().kind = m_depth == 2 ? kind : Cell::Kind::Deep;
        }
        return true;
    }

    bool leave() {
        shortenKey();
        --m_depth;
        return true;
    }

    const JsonObjectText& m_object;
    const std::string& m_source;
    Record m_record;
    std::int64_t m_depth = 0;
    std::string m_itemKey;
};

/// Whether this is a whole table, stored column by column, as pandas' to_json does by default.
bool holdsColumns(const Record& record) {
    return std::ranges::all_of(record.cells, [&](const Cell& cell) {
        return (cell.kind == Cell::Kind::List || cell.kind == Cell::Kind::Map) &&
               std::ranges::equal(cell.items, record.cells.front().items, {}, &Cell::Item::key,
                                  &Cell::Item::key);
    });
}

void addRows(Row row, bool columnWise, Table& table) {
    if (!columnWise) {
        table.rows.push_back(std::move(row));
        return;
    }
    const std::size_t first = table.rows.size();
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
        std::size_t index = first;
        for (Cell::Item& item : row.cells[column].items) {
            if (index == table.rows.size()) {
                table.rows.push_back({row.line, std::vector<Cell>(row.cells.size())});
            }
            table.rows[index++].cells[column] = {Cell::Kind::Text, std::move(item.text)};
        }
    }
}

} // namespace

void readJsonRecords(std::string_view text, const std::vector<Layout>& layouts, Table& table) {
    readJsonRecords(text, layouts, table, {});
}

void readJsonRecords(std::string_view text, const std::vector<Layout>& layouts, Table& table,
                     const Dialect& dialect) {
    // The first object settles the layout for the others.
    std::vector<Layout> allowed = layouts;
    for (const JsonObjectText& object : splitJsonObjects(text, table.source)) {
        const Record record = RecordReader(object, table.source).read();
        if (record.keys.empty()) {
            continue;
        }
        const auto header = matchHeader(record.keys, allowed, table.source, record.line);
        if (!header) {
            throw errorAt(table.source, record.line,
                          concat("the object has the keys ", excerpt(join(record.keys, ", ")),
                                 ", and lacks one that is needed.",
                                 describeLack(record.keys, allowed)),
                          concat("Give each object these keys: ", describe(allowed), ".",
                                 table.rows.empty() ? dialect.otherRemedy : ""));
        }
        if (allowed.size() > 1) {
            table.layout = header->layout;
            allowed = {layouts[table.layout]};
        }
        const bool columnWise = holdsColumns(record);
        Row row{record.line};
        for (const auto& place : header->places) {
            row.cells.push_back(place ? record.cells[*place] : Cell{});
        }
        addRows(std::move(row), columnWise, table);
    }
}

FirstRows firstJsonRows(std::string_view text, const std::string& source, std::size_t count) {
    // More keys than this are names of rows.
    constexpr std::size_t mostColumns = 1000;
    std::vector<std::string> names;
    Table table{source};
    for (const JsonObjectText& object : splitJsonObjects(text, source)) {
        if (table.rows.size() >= count) {
            break;
        }
        const Record record = RecordReader(object, source).read();
        Row row{record.line};
        for (std::size_t key = 0; key < std::min(record.keys.size(), mostColumns); ++key) {
            const std::size_t place = std::ranges::find(names, record.keys[key]) - names.begin();
            if (place == mostColumns) {
                continue;
            }
            if (place == names.size()) {
                names.push_back(record.keys[key]);
            }
            row.cells.resize(names.size());
            row.cells[place] = record.cells[key];
        }
        addRows(std::move(row), holdsColumns(record), table);
    }
    table.rows.resize(std::min(table.rows.size(), count));
    return {std::move(names), std::move(table.rows)};
}

Cell cellOfJson(std::string_view value, const std::string& source, std::int64_t line) {
    JsonObjectText object = splitJsonObjects(concat("{\"\":", value, "}"), source).at(0);
    object.line = line;
    return RecordReader(object, source).read().cells.at(0);
}

} // namespace headway
