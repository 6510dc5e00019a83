#pragma once

#include "sessions/store/session_file.h"

#include <SQLiteCpp/Exception.h>

// Ways on from a file that a crash, a full disk or its permissions keep from being written.

namespace headway {

/// A quota or a limit on the size of files shows as a failure to write.
bool isOutOfRoom(const SQLite::Exception& error);

/// SQLite deletes it when it is closed.
std::unique_ptr<Database> temporaryCopyOf(Database& source);

/// Whether the file cannot be read until the journal that a crash left has been rolled back.
bool awaitsRollback(Database& database);
/// A temporary copy as of the last commit. The file and its journal are only read.
std::unique_ptr<Database> rolledBackCopyOf(const Database& source);

/// Leaves the file with no journal, and whole if it was a database.
void settleJournal(const Path& file, int busyMilliseconds);

} // namespace headway
