#include "sessions/store/session_file.h"

#include "sessions/store/recovery.h"
#include "sessions/store/sql.h"

#include <sqlite3.h>

#include <array>

#include <unistd.h>

namespace headway {

namespace embedded {
std::string_view schema1();
std::string_view schema2();
std::string_view schema3();
std::string_view schema4();
std::string_view schema5();
std::string_view schema6();
} // namespace embedded

namespace {

constexpr int applicationId = 0x48445759; // "HDWY"
constexpr int busyMilliseconds = 30'000;
/// Step n takes format n to n + 1. A new file goes through them all.
constexpr std::array schemaSteps{embedded::schema1, embedded::schema2, embedded::schema3,
                                 embedded::schema4, embedded::schema5, embedded::schema6};
constexpr int formatVersion = schemaSteps.size();

InputError notASession(const Path& file) {
    return {concat(file.string(), " is not a Headway session."),
            "Choose a .headway file, or a new name to start a session."};
}

/// The file's format; 0 if it is empty.
int checkedVersion(Database& database, const Path& file) {
    // One statement, so that another process cannot create the tables between the three answers.
    SQLite::Statement header =
        query(database, "SELECT (SELECT count(*) FROM sqlite_schema), application_id, user_version "
                        "FROM pragma_application_id, pragma_user_version");
    header.executeStep();
    const int id = header.getColumn(1);
    const int version = header.getColumn(2);
    if (header.getColumn(0).getInt() == 0 && id == 0 && version == 0) {
        return 0;
    }
    if (id != applicationId || version < 1) {
        throw notASession(file);
    }
    if (version > formatVersion) {
        throw InputError(concat(file.string(), " has session format ", version,
                                ", and this Headway reads up to format ", formatVersion, "."),
                         "Update Headway to open it. The file was not changed.");
    }
    return version;
}

void prepare(Database& database, const Path& file) {
    database.exec("PRAGMA foreign_keys = ON; PRAGMA trusted_schema = OFF");
    const int found = checkedVersion(database, file);
    if (found == formatVersion) {
        return;
    }
    if (found == 0) {
        // Both are ignored once a table exists. The journal stays SQLite's default, a rollback
        // journal, so that a copy of the one file is whole.
        database.exec("PRAGMA page_size = 4096; PRAGMA auto_vacuum = FULL");
    }
    Transaction transaction(database);
    for (int version = checkedVersion(database, file); version < formatVersion; ++version) {
        database.exec(std::string(schemaSteps.at(version)()));
    }
    database.exec(concat("PRAGMA application_id = ", applicationId,
                         "; PRAGMA user_version = ", formatVersion));
    transaction.commit();
}

/// Prepares the file in its place, and returns null; or else returns a private copy to prepare.
std::unique_ptr<Database> prepareOrCopy(Database& database, const Path& file, bool readOnly) {
    if (readOnly && awaitsRollback(database)) {
        return rolledBackCopyOf(database);
    }
    if (readOnly && checkedVersion(database, file) < formatVersion) {
        return temporaryCopyOf(database);
    }
    try {
        prepare(database, file);
    } catch (const SQLite::Exception& error) {
        if (!isOutOfRoom(error) || checkedVersion(database, file) == 0) {
            throw;
        }
        return temporaryCopyOf(database);
    }
    return nullptr;
}

/// What was written to a private copy would be lost without a word.
void refuseWrites(Database& database, bool refused) {
    database.exec(concat("PRAGMA query_only = ", refused ? 1 : 0));
}

} // namespace

SessionFile::SessionFile()
    : m_database(std::make_unique<Database>(":memory:", SQLite::OPEN_READWRITE)) {
    prepare(*m_database, {});
}

SessionFile::SessionFile(const Path& file, IfMissing ifMissing)
    : m_path(std::filesystem::absolute(file).lexically_normal()) {
    if (std::filesystem::is_directory(m_path)) {
        throw InputError(concat(file.string(), " is a folder."),
                         "Name a session file, such as work.headway.");
    }
    if (ifMissing == IfMissing::Create) {
        std::filesystem::create_directories(m_path.parent_path());
    } else if (!std::filesystem::exists(m_path)) {
        throw InputError(concat("There is no session at ", file.string(), "."),
                         "Check the path. Probing a model creates a session.");
    }
    try {
        m_database = std::make_unique<Database>(
            m_path.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, busyMilliseconds);
        if (auto copy = prepareOrCopy(*m_database, file, readOnly())) {
            m_database = std::move(copy);
            m_isCopy = true;
            prepare(*m_database, file);
            refuseWrites(*m_database, true);
        }
    } catch (const SQLite::Exception& error) {
        if (error.getErrorCode() == SQLITE_NOTADB) {
            throw notASession(file);
        }
        if (error.getErrorCode() == SQLITE_CANTOPEN) {
            throw InputError(concat("Cannot open or create ", file.string(), "."),
                             "Check the permissions of the file and its folder.");
        }
        throw;
    }
}

SessionFile::SessionFile(SessionFile&& other) noexcept = default;
SessionFile& SessionFile::operator=(SessionFile&& other) noexcept = default;
SessionFile::~SessionFile() = default;

bool SessionFile::readOnly() const {
    // The journal needs the folder.
    return !m_path.empty() &&
           (m_isCopy || sqlite3_db_readonly(m_database->getHandle(), "main") == 1 ||
            ::eaccess(m_path.parent_path().c_str(), W_OK) != 0);
}

void SessionFile::copyTo(const Path& target) const {
    replaceFile(target, [&](const Path& temporary) {
        refuseWrites(*m_database, false);
        SQLite::Statement copy = query(*m_database, "VACUUM INTO ?", temporary.string());
        const int outcome = copy.tryExecuteStep();
        const std::string message = copy.getErrorMsg();
        refuseWrites(*m_database, m_isCopy);
        if (outcome != SQLITE_DONE) {
            throw SQLite::Exception(message, outcome);
        }
        // A journal that a crash left beside the file being replaced would be played into the copy.
        settleJournal(target, busyMilliseconds);
    });
}

} // namespace headway
