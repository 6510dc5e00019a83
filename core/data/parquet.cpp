#include "core/data/parquet.h"

#include "core/base/format.h"
#include "core/base/json.h"
#include "core/data/duckdb.h"
#include "core/data/header.h"
#include "core/data/json_records.h"
#include "core/data/messages.h"
#include "core/data/sources.h"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <numeric>

#include <sys/mman.h>
#include <unistd.h>

namespace headway {
namespace {

/// Bytes under a name of our own. DuckDB never sees the user's, which it would take for a pattern
/// or an address, and a pipe or a member of an archive reads like any file.
class MemoryFile {
public:
    explicit MemoryFile(std::string_view bytes)
        : m_descriptor(memfd_create("parquet", MFD_CLOEXEC)) {
        while (!bytes.empty()) {
            const ssize_t written = ::write(m_descriptor, bytes.data(), bytes.size());
            if (written < 0) {
                const std::string reason = std::strerror(errno);
                ::close(m_descriptor);
                throw Error(concat("A Parquet file cannot be held in memory: ", reason, "."),
                            "Free some memory, or give a smaller file.");
            }
            bytes.remove_prefix(static_cast<std::size_t>(written));
        }
    }
    ~MemoryFile() { ::close(m_descriptor); }
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;

    std::string path() const { return concat("/proc/self/fd/", m_descriptor); }

private:
    int m_descriptor;
};

struct Field {
    std::string type;                 ///< As DuckDB writes it.
    std::vector<std::string> classes; ///< The names of a hub data set's ClassLabel.

    bool isNested() const {
        return type.ends_with(']') || type.starts_with("STRUCT") || type.starts_with("MAP");
    }

    /// Columns go by their place, so no name is ever part of a query.
    std::string sql(std::size_t place) const {
        const std::string column = concat('#', place + 1);
        if (type == "BLOB") {
            // Older writers do not mark their strings as text.
            return concat("coalesce(try(decode(", column, ")), '')");
        }
        if (type.find("BLOB") != std::string::npos) {
            return "'null'";
        }
        return isNested() ? concat("coalesce(to_json(", column, ")::VARCHAR, 'null')")
                          : concat("coalesce(", column, "::VARCHAR, '')");
    }

    std::string textOf(std::string_view value) const {
        if ((type == "DOUBLE" || type == "FLOAT") && value.ends_with(".0")) {
            value.remove_suffix(2);
        }
        if (!classes.empty() && value == "-1") {
            return {};
        }
        std::size_t index = 0;
        const auto number = std::from_chars(value.begin(), value.end(), index);
        return number.ec == std::errc() && number.ptr == value.end() && index < classes.size()
                   ? classes[index]
                   : std::string(value);
    }
};

class ParquetFile {
public:
    ParquetFile(std::string_view bytes, const std::string& source)
        : m_source(source), m_file(bytes) {
        query(concat("SELECT column_name, column_type FROM (DESCRIBE SELECT *", from(), ")"),
              [&](Cells cells) {
                  m_names.emplace_back(cells[0]);
                  m_fields.push_back({std::string(cells[1])});
              });
        query(concat("SELECT coalesce(try(decode(value)), '') FROM parquet_kv_metadata('",
                     m_file.path(), "') WHERE key = 'huggingface'::BLOB"),
              [&](Cells cells) { findClasses(cells[0]); });
    }

    const std::vector<std::string>& names() const { return m_names; }
    const std::vector<std::string>& classes(std::size_t place) const {
        return m_fields[place].classes;
    }

    /// Only the columns at these places are unpacked.
    std::vector<Row> rows(const std::vector<std::optional<std::size_t>>& places,
                          std::optional<std::size_t> limit) const {
        std::vector<std::string> columns(places.size());
        std::ranges::transform(places, columns.begin(), [&](const auto& place) {
            return place ? m_fields[*place].sql(*place) : "''";
        });
        std::vector<Row> found;
        std::int64_t number = 0;
        query(
            concat("SELECT ", join(columns, ", "), from(), limit ? concat(" LIMIT ", *limit) : ""),
            [&](Cells cells) {
                Row row{++number, std::vector<Cell>(places.size())};
                for (std::size_t i = 0; i < places.size(); ++i) {
                    if (places[i]) {
                        const Field& field = m_fields[*places[i]];
                        row.cells[i] = field.isNested()
                                           ? cellOfJson(cells[i], m_source, number)
                                           : Cell{Cell::Kind::Text, field.textOf(cells[i])};
                    }
                }
                if (!std::ranges::all_of(row.cells, [](const Cell& cell) {
                        return cell.text.empty() && cell.items.empty();
                    })) {
                    found.push_back(std::move(row));
                }
            });
        return found;
    }

private:
    using Cells = std::span<const std::string_view>;

    std::string from() const { return concat(" FROM read_parquet('", m_file.path(), "')"); }

    void query(const std::string& sql, const std::function<void(Cells)>& takeRow) const {
        try {
            m_database.query(sql, takeRow);
        } catch (const InputError& error) {
            std::string reason = error.cause().substr(0, error.cause().find('\n'));
            if (const std::size_t at = reason.find(m_file.path()); at != std::string::npos) {
                reason.replace(at, m_file.path().size(), Path(m_source).filename());
            }
            throw InputError(concat(m_source, " cannot be read as Parquet (", reason, ")."),
                             "Fetch it again if it was cut short, or save it as CSV or JSONL.");
        }
    }

    void findClasses(std::string_view metadata) {
        const Json hub = Json::parse(metadata, nullptr, false);
        for (std::size_t place = 0; place < m_names.size(); ++place) {
            const auto names = Json::json_pointer("/info/features") / m_names[place] / "names";
            if (m_fields[place].type.find("INT") == std::string::npos || !hub.contains(names) ||
                !hub.at(names).is_array()) {
                continue;
            }
            for (const Json& name : hub.at(names)) {
                m_fields[place].classes.push_back(name.is_string() ? name.get<std::string>() : "");
            }
        }
    }

    const std::string& m_source;
    MemoryFile m_file;
    DuckDb m_database;
    std::vector<std::string> m_names;
    std::vector<Field> m_fields;
};

ParquetFile openParquet(std::string_view bytes, const std::string& source) {
    if (!hasDuckDb()) {
        throw InputError(
            concat(source, " is a Parquet file, and this Headway was built without DuckDB, which "
                           "reads those."),
            "Put micromamba, mamba or conda on the PATH, or set HEADWAY_DUCKDB to a folder with "
            "libduckdb.so, and start scripts/run again; or save the data as CSV or JSONL.");
    }
    return {bytes, source};
}

} // namespace

bool isParquet(std::string_view bytes) {
    return bytes.starts_with("PAR1\x15") || (bytes.starts_with("PAR1") && bytes.ends_with("PAR1"));
}

void readParquet(std::string_view bytes, const std::vector<Layout>& layouts, Table& table,
                 const Dialect& dialect) {
    const ParquetFile file = openParquet(bytes, table.source);
    const auto header = matchHeader(file.names(), layouts, table.source, 1);
    if (!header) {
        throw InputError(
            concat(table.source, " has the columns ", excerpt(join(file.names(), ", ")),
                   ", and lacks one that is needed.", describeLack(file.names(), layouts)),
            concat("Give it these columns: ", describe(layouts), ".", dialect.otherRemedy));
    }
    table.layout = header->layout;
    table.rows = file.rows(header->places, std::nullopt);
    for (const auto& place : header->places) {
        if (place) {
            noteByName(concat("Classes under ", excerpt(file.names()[*place]),
                              ", whose numbers are read as the file's names for them"),
                       file.classes(*place), table.notes);
        }
    }
}

FirstRows firstParquetRows(std::string_view bytes, const std::string& source, std::size_t count) {
    const ParquetFile file = openParquet(bytes, source);
    std::vector<std::optional<std::size_t>> places(file.names().size());
    std::iota(places.begin(), places.end(), std::size_t{0});
    return {file.names(), file.rows(places, count)};
}

void settleParquet(std::vector<std::string>& files) {
    const auto isShard = [](const std::string& file) { return hasExtension(file, {".parquet"}); };
    const auto describesOthers = [](const std::string& file) {
        constexpr std::array stems{"readme", "license", "licence", "dataset_info", "dataset_infos"};
        return std::ranges::count(stems, asciiLower(Path(file).stem().string())) > 0;
    };
    const auto shards = std::ranges::count_if(files, isShard);
    if (shards > 0 && shards + std::ranges::count_if(files, describesOthers) >= std::ssize(files)) {
        std::erase_if(files, describesOthers);
    } else {
        std::erase_if(files, isShard);
    }
}

} // namespace headway
