#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace headway {

/// Whether this build was configured with DuckDB.
bool hasDuckDb();

/// An empty DuckDB in memory, which installs and loads no extensions and writes no files.
class DuckDb {
public:
    /// Loads the library on first use. Throws Error if that fails.
    DuckDb();
    ~DuckDb();
    DuckDb(const DuckDb&) = delete;
    DuckDb& operator=(const DuckDb&) = delete;

    /// Every column must be VARCHAR, and never NULL. Throws InputError, with DuckDB's message as
    /// its cause, if the query fails.
    void query(const std::string& sql,
               const std::function<void(std::span<const std::string_view>)>& takeRow) const;

private:
    struct Handles;
    std::unique_ptr<Handles> m_handles;
};

} // namespace headway
