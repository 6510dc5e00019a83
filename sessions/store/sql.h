#pragma once

#include "core/base/error.h"
#include "core/base/names.h"
#include "sessions/store/session_file.h"

#include <SQLiteCpp/Column.h>
#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <SQLiteCpp/Transaction.h>

#include <cstring>
#include <optional>
#include <span>
#include <vector>

// Values reach SQL only through these, as bound parameters.

namespace headway {

/// Takes the write lock at once, so that two processes wait for each other instead of failing.
class Transaction : public SQLite::Transaction {
public:
    explicit Transaction(Database& database)
        : SQLite::Transaction(database, SQLite::TransactionBehavior::IMMEDIATE) {}
};

/// Enums are stored by name, and floats in a row as a blob.
template <typename T>
void bindValue(SQLite::Statement& statement, int index, const T& value) {
    if constexpr (std::is_enum_v<T>) {
        statement.bind(index, nameOf(value));
    } else if constexpr (std::is_integral_v<T>) {
        statement.bind(index, static_cast<std::int64_t>(value));
    } else if constexpr (std::is_convertible_v<const T&, std::span<const float>>) {
        const std::span<const float> floats = value;
        statement.bind(index, floats.data(), static_cast<int>(floats.size_bytes()));
    } else {
        statement.bind(index, value);
    }
}

template <typename T>
void bindValue(SQLite::Statement& statement, int index, const std::optional<T>& value) {
    if (value) {
        bindValue(statement, index, *value);
    } else {
        statement.bind(index);
    }
}

template <typename... Values>
void bindValues(SQLite::Statement& statement, const Values&... values) {
    [[maybe_unused]] int index = 0;
    (bindValue(statement, ++index, values), ...);
}

template <typename... Values>
SQLite::Statement query(Database& database, const char* sql, const Values&... values) {
    SQLite::Statement statement(database, sql);
    bindValues(statement, values...);
    return statement;
}

template <typename... Values>
void execute(Database& database, const char* sql, const Values&... values) {
    query(database, sql, values...).exec();
}

/// Runs a prepared statement once more.
template <typename... Values>
void execute(SQLite::Statement& statement, const Values&... values) {
    bindValues(statement, values...);
    statement.exec();
    statement.reset();
}

/// Throws InputError unless `intact`. `what` names the rows that should have been there.
inline void requireIntact(bool intact, std::string_view what) {
    if (!intact) {
        throw InputError(concat("The session's ", what, " are incomplete."),
                         "The file was changed by another program. Open an earlier copy, or probe "
                         "again in a new session.");
    }
}

inline std::vector<float> floatsOf(const SQLite::Column& blob, std::int64_t count,
                                   std::string_view what) {
    requireIntact(count > 0 && blob.getBytes() == count * std::int64_t{sizeof(float)}, what);
    std::vector<float> values(count);
    std::memcpy(values.data(), blob.getBlob(), blob.getBytes());
    return values;
}

} // namespace headway
