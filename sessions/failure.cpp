#include "sessions/failure.h"

#include "core/base/error.h"
#include "core/base/format.h"

#include <SQLiteCpp/Exception.h>
#include <sqlite3.h>

#include <filesystem>

namespace headway {
namespace {

using Kind = Failure::Kind;

Failure sessionFailure(const SQLite::Exception& error) {
    const std::string detail = concat(" (", error.what(), ").");
    switch (error.getErrorCode()) {
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
    case SQLITE_PERM:
        return {Kind::Failed, "The session file cannot be written" + detail,
                "Save it, or copy it, to a folder that you can write to and that has free space."};
    case SQLITE_FULL:
    case SQLITE_IOERR:
        return {Kind::Failed, "The disk refused the session file" + detail,
                "Free some space and try again. Earlier results are safe."};
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
        return {Kind::Failed, "Another program is holding the session file" + detail,
                "Let it finish or close it, then try again."};
    default:
        return {Kind::BadInput, "The session file is damaged" + detail,
                "Open an earlier copy of it, or start a new session."};
    }
}

Failure outOfMemory() {
    return {Kind::Failed, "There is not enough memory.",
            "Choose a smaller model or fewer rows, use bfloat16, or close other programs."};
}

} // namespace

Failure currentFailure() {
    try {
        throw;
    } catch (const Cancelled& error) {
        return {Kind::Cancelled, error.what(), ""};
    } catch (const InputError& error) {
        return {Kind::BadInput, error.cause(), error.remedy()};
    } catch (const Error& error) {
        return {Kind::Failed, error.cause(), error.remedy()};
    } catch (const SQLite::Exception& error) {
        return sessionFailure(error);
    } catch (const std::bad_alloc&) {
        return outOfMemory();
    } catch (const std::filesystem::filesystem_error& error) {
        return {Kind::Failed,
                concat("Cannot use ", error.path1().string(), ": ", error.code().message(), "."),
                "Check the path, its permissions and the free space."};
    } catch (const std::exception& error) {
        // libtorch follows its message with a backtrace.
        const std::string_view text = error.what();
        const std::string_view message = text.substr(0, text.find('\n'));
        if (message.find("allocate memory") != std::string_view::npos ||
            message.find("out of memory") != std::string_view::npos) {
            return outOfMemory();
        }
        return {Kind::Failed, concat("Something unexpected failed: ", message),
                "Please report this as a fault in Headway."};
    }
}

} // namespace headway
