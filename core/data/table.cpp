#include "core/data/table.h"

#include "core/base/format.h"
#include "core/data/delimited.h"
#include "core/data/encoding.h"
#include "core/data/json_records.h"
#include "core/data/messages.h"
#include "core/data/parquet.h"

namespace headway {
namespace {

bool isJson(std::string_view text, const std::string& source) {
    const std::string name = asciiLower(source);
    if (name.ends_with(".json") || name.ends_with(".jsonl") || name.ends_with(".ndjson")) {
        return true;
    }
    // A bracket alone does not tell: a table's title may start with one.
    if (text.starts_with('[')) {
        text = trimmed(text.substr(1));
    }
    return text.starts_with('{') && trimmed(text.substr(1)).starts_with('"');
}

} // namespace

const std::string& Table::text(const Row& row, std::size_t column) const {
    const Cell& cell = row.cells.at(column);
    if (cell.kind != Cell::Kind::Text && cell.kind != Cell::Kind::Absent) {
        throw errorAt(source, row.line, "a list or an object stands where one value belongs.",
                      "Give each example its own object, with plain values.");
    }
    return cell.text;
}

Table readTable(std::string_view bytes, const std::string& source,
                const std::vector<Layout>& layouts) {
    return readTable(bytes, source, layouts, {});
}

Table readTable(std::string_view bytes, const std::string& source,
                const std::vector<Layout>& layouts, const Dialect& dialect) {
    Table table{source};
    if (isParquet(bytes)) {
        readParquet(bytes, layouts, table, dialect);
        return table;
    }
    const std::string text = decodeText(bytes, source, table.notes);
    if (trimmed(text).empty()) {
        return table;
    }
    if (isJson(trimmed(text), source)) {
        readJsonRecords(text, layouts, table, dialect);
    } else {
        readDelimited(text, layouts, table, dialect);
    }
    return table;
}

FirstRows readFirstRows(std::string_view bytes, const std::string& source,
                        const std::vector<Layout>& layouts, std::size_t count) {
    if (isParquet(bytes)) {
        return firstParquetRows(bytes, source, count);
    }
    std::vector<std::string> notes;
    const std::string text = decodeText(bytes, source, notes);
    return isJson(trimmed(text), source) ? firstJsonRows(text, source, count)
                                         : firstDelimitedRows(text, source, layouts, count);
}

} // namespace headway
