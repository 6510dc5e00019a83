#pragma once

#include "core/base/files.h"

#include <memory>

namespace SQLite {
class Database;
} // namespace SQLite

namespace headway {

using Database = SQLite::Database;

enum class IfMissing { Create, Refuse };

/// The connection to one session's SQLite file.
class SessionFile {
public:
    /// A session in memory, which ends with this object.
    SessionFile();
    /// Brings an older format up to date, or a private copy if the file is read-only. Throws
    /// InputError, and leaves the file untouched, if it is not a session or has a newer format.
    SessionFile(const Path& file, IfMissing ifMissing);
    SessionFile(SessionFile&& other) noexcept;
    SessionFile& operator=(SessionFile&& other) noexcept;
    ~SessionFile();

    /// Absolute; empty for a session in memory.
    const Path& path() const { return m_path; }
    Database& database() const { return *m_database; }
    bool readOnly() const;

    /// Writes a compact copy, replacing `target` whole or not at all.
    void copyTo(const Path& target) const;

private:
    Path m_path;
    std::unique_ptr<Database> m_database;
    bool m_isCopy = false;
};

} // namespace headway
