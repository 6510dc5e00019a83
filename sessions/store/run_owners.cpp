#include "sessions/store/run_owners.h"

#include "core/base/processes.h"
#include "sessions/store/sql.h"

#include <ctime>
#include <mutex>
#include <set>

namespace headway {
namespace {

std::mutex unrecordedMutex;
/// By the session's file.
std::set<std::pair<std::string, RunId>> unrecordedEnds;

std::optional<std::chrono::system_clock::time_point> parseUtc(const std::string& text) {
    constexpr std::time_t year2200 = 7'258'118'400;
    std::tm parts{};
    const bool valid = ::strptime(text.c_str(), "%Y-%m-%dT%H:%M:%SZ", &parts) != nullptr;
    const std::time_t time = valid ? ::timegm(&parts) : -1;
    // The clock's nanoseconds overflow not long after that.
    if (time < 0 || time > year2200) {
        return std::nullopt;
    }
    return std::chrono::system_clock::from_time_t(time);
}

} // namespace

bool isAbandoned(const Database& database, const RunRecord& run, const std::string& host,
                 int process) {
    if (host != hostName()) {
        return false;
    }
    const std::scoped_lock lock(unrecordedMutex);
    return unrecordedEnds.contains({database.getFilename(), run.id}) ||
           processHasEnded(process, parseUtc(run.started));
}

bool runsHere(Database& database, const RunRecord& run) {
    return run.status == RunStatus::Running &&
           query(database, "SELECT 1 FROM runs WHERE id = ? AND host = ?", run.id, hostName())
               .executeStep();
}

void noteUnrecordedEnd(const Database& database, RunId id, bool unrecorded) {
    const std::scoped_lock lock(unrecordedMutex);
    if (unrecorded) {
        unrecordedEnds.emplace(database.getFilename(), id);
    } else {
        unrecordedEnds.erase({database.getFilename(), id});
    }
}

} // namespace headway
