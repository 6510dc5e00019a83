#include "core/data/duckdb.h"

#include "core/base/error.h"
#include "core/base/format.h"

#include <array>
#include <cstdint>
#include <filesystem>
#include <vector>

#include <dlfcn.h>

namespace headway {
namespace {

#ifdef HEADWAY_DUCKDB_LIBRARY
constexpr const char* builtWith = HEADWAY_DUCKDB_LIBRARY;
#else
constexpr const char* builtWith = "";
#endif

/// An installed program has a private folder of libraries, as cmake/Install.cmake lays it out.
std::string libraryFile() {
    std::error_code ignored;
    const std::filesystem::path folder =
        std::filesystem::read_symlink("/proc/self/exe").replace_filename("../lib/headway");
    return std::filesystem::is_directory(folder, ignored) ? (folder / "libduckdb.so").string()
                                                          : builtWith;
}

// The part of DuckDB's C interface that is used here, which is stable across its releases. The
// package has no header. An int is 0 for success.
using Handle = void*;
struct Result {
    std::array<std::uint64_t, 3> counts{};
    std::array<void*, 3> pointers{};
};
struct Text {
    std::array<std::uint64_t, 2> words;
};

Error unusable(const char* reason) {
    return {concat("DuckDB, which reads Parquet, cannot be used: ",
                   reason != nullptr ? reason : "no reason is given", "."),
            "Install or build Headway again, or save the data as CSV or JSONL."};
}

class Library {
public:
    Library() : m_handle(dlopen(libraryFile().c_str(), RTLD_LAZY | RTLD_LOCAL)) {
        if (m_handle == nullptr) {
            throw unusable(dlerror());
        }
    }

    template <typename Signature>
    Signature* function(const char* name) const {
        void* address = dlsym(m_handle, name);
        if (address == nullptr) {
            throw unusable(dlerror());
        }
        return reinterpret_cast<Signature*>(address);
    }

private:
    void* m_handle;
};

template <typename Signature>
Signature* function(const char* name) {
    static const Library library;
    return library.function<Signature>(name);
}

/// Something of DuckDB's, and the function that ends it.
template <typename T>
class Owned {
public:
    explicit Owned(const char* destroyer) : m_destroy(function<void(T*)>(destroyer)) {}
    ~Owned() { m_destroy(&value); }
    Owned(const Owned&) = delete;
    Owned& operator=(const Owned&) = delete;

    T value{};

private:
    void (*m_destroy)(T*);
};

} // namespace

struct DuckDb::Handles {
    Owned<Handle> database{"duckdb_close"};
    Owned<Handle> connection{"duckdb_disconnect"};
};

bool hasDuckDb() {
    return !std::string_view(builtWith).empty();
}

DuckDb::DuckDb() : m_handles(std::make_unique<Handles>()) {
    constexpr std::array<std::array<const char*, 2>, 4> settings{{
        {"autoinstall_known_extensions", "false"},
        {"autoload_known_extensions", "false"},
        {"temp_directory", ""},
        {"threads", "1"},
    }};
    Owned<Handle> config("duckdb_destroy_config");
    bool failed = function<int(Handle*)>("duckdb_create_config")(&config.value) != 0;
    for (const auto& [name, value] : settings) {
        failed = failed || function<int(Handle, const char*, const char*)>("duckdb_set_config")(
                               config.value, name, value) != 0;
    }
    if (failed ||
        function<int(const char*, Handle*, Handle, char**)>("duckdb_open_ext")(
            nullptr, &m_handles->database.value, config.value, nullptr) != 0 ||
        function<int(Handle, Handle*)>("duckdb_connect")(m_handles->database.value,
                                                         &m_handles->connection.value) != 0) {
        throw unusable("it does not start");
    }
}

DuckDb::~DuckDb() = default;

void DuckDb::query(const std::string& sql,
                   const std::function<void(std::span<const std::string_view>)>& takeRow) const {
    Owned<Result> result("duckdb_destroy_result");
    if (function<int(Handle, const char*, Result*)>("duckdb_query")(
            m_handles->connection.value, sql.c_str(), &result.value) != 0) {
        const char* reason = function<const char*(Result*)>("duckdb_result_error")(&result.value);
        throw InputError(reason != nullptr ? reason : "The query failed.", "");
    }
    auto* const nextChunk = function<Handle(Result)>("duckdb_fetch_chunk");
    auto* const sizeOf = function<std::uint64_t(Handle)>("duckdb_data_chunk_get_size");
    auto* const vectorOf = function<Handle(Handle, std::uint64_t)>("duckdb_data_chunk_get_vector");
    auto* const valuesOf = function<void*(Handle)>("duckdb_vector_get_data");
    auto* const charactersOf = function<const char*(Text*)>("duckdb_string_t_data");
    auto* const lengthOf = function<std::uint32_t(Text)>("duckdb_string_t_length");

    std::vector<std::string_view> cells(
        function<std::uint64_t(Result*)>("duckdb_column_count")(&result.value));
    while (true) {
        Owned<Handle> chunk("duckdb_destroy_data_chunk");
        chunk.value = nextChunk(result.value);
        if (chunk.value == nullptr) {
            return;
        }
        for (std::uint64_t row = 0; row < sizeOf(chunk.value); ++row) {
            for (std::size_t column = 0; column < cells.size(); ++column) {
                Text& text = static_cast<Text*>(valuesOf(vectorOf(chunk.value, column)))[row];
                cells[column] = {charactersOf(&text), lengthOf(text)};
            }
            takeRow(cells);
        }
    }
}

} // namespace headway
