#include "sessions/store/recovery.h"

#include <SQLiteCpp/Backup.h>
#include <SQLiteCpp/Database.h>
#include <sqlite3.h>

#include <cerrno>
#include <cstdlib>

namespace headway {
namespace fs = std::filesystem;

namespace {

/// Any read makes SQLite roll a dead writer's journal back, or wait for a live one.
constexpr const char* anyRead = "PRAGMA schema_version";

/// SQLite keeps it beside the target of a link.
Path journalOf(const Path& file) {
    return fs::weakly_canonical(file).string() + "-journal";
}

class PrivateFolder {
public:
    PrivateFolder() {
        const Path parent = environment("TMPDIR").value_or("/var/tmp");
        std::string name = (parent / "headway-XXXXXX").string();
        if (::mkdtemp(name.data()) == nullptr) {
            throw fs::filesystem_error("mkdtemp", parent, {errno, std::generic_category()});
        }
        m_path = name;
    }
    ~PrivateFolder() {
        std::error_code stays;
        fs::remove_all(m_path, stays);
    }
    PrivateFolder(const PrivateFolder&) = delete;
    PrivateFolder& operator=(const PrivateFolder&) = delete;

    Path addCopy(const Path& file, const char* name) const {
        fs::copy_file(file, m_path / name);
        fs::permissions(m_path / name, fs::perms::owner_read | fs::perms::owner_write);
        return m_path / name;
    }

private:
    Path m_path;
};

} // namespace

bool isOutOfRoom(const SQLite::Exception& error) {
    return error.getErrorCode() == SQLITE_FULL ||
           error.getExtendedErrorCode() == SQLITE_IOERR_WRITE;
}

std::unique_ptr<Database> temporaryCopyOf(Database& source) {
    auto copy = std::make_unique<Database>("", SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    // Up to 256 MB it needs no disk, which may be full.
    copy->exec("PRAGMA journal_mode = MEMORY; PRAGMA cache_size = -250000");
    SQLite::Backup(*copy, source).executeStep();
    return copy;
}

bool awaitsRollback(Database& database) {
    if (!fs::exists(journalOf(database.getFilename()))) {
        return false;
    }
    const int outcome = database.tryExec(anyRead);
    return outcome == SQLITE_READONLY || outcome == SQLITE_CANTOPEN || outcome == SQLITE_IOERR;
}

std::unique_ptr<Database> rolledBackCopyOf(const Database& source) {
    const PrivateFolder folder;
    folder.addCopy(journalOf(source.getFilename()), "session-journal");
    Database rolledBack(folder.addCopy(source.getFilename(), "session").string(),
                        SQLite::OPEN_READWRITE);
    return temporaryCopyOf(rolledBack);
}

void settleJournal(const Path& file, int busyMilliseconds) {
    const Path journal = journalOf(file);
    if (fs::exists(journal) && fs::exists(file)) {
        Database(file.string(), SQLite::OPEN_READWRITE, busyMilliseconds).tryExec(anyRead);
    }
    fs::remove(journal);
}

} // namespace headway
