#include "sessions/training_stops.h"

#include "core/base/format.h"
#include "sessions/store/sql.h"
#include "sessions/store/trainings.h"

namespace headway {
namespace {

// Session files hold these words, so they must not change.
constexpr const char* givenUp = "Cancelled after ";
constexpr const char* continued = "Continued by run ";
constexpr const char* diverged = " is not finite.";

std::string placeOf(const TrainRun& run) {
    return concat("step ", run.steps.size(), " of ", run.totalSteps);
}

std::string givenUpSummary(const TrainRun& run) {
    return concat(givenUp, placeOf(run), "; its folder is ", run.request.out);
}

/// A failure keeps its cause.
void storeSummary(Database& database, const TrainRun& run, const std::string& summary) {
    const std::string text =
        run.status == RunStatus::Failed ? concat(summary, ". ", run.summary) : summary;
    execute(database, "UPDATE runs SET summary = ? WHERE id = ?", text, run.id);
}

} // namespace

bool canResume(const TrainRun& run) {
    if (run.status == RunStatus::Failed && run.summary.find(diverged) != std::string::npos) {
        return false;
    }
    return run.totalSteps > 0 && run.status != RunStatus::Finished &&
           !run.summary.starts_with(givenUp) && !run.summary.starts_with(continued);
}

std::string stoppedSummary(Database& database, const TrainRun& run) {
    return loadTraining(database, run.id).summary.starts_with(givenUp)
               ? givenUpSummary(run)
               : concat("Stopped after ", placeOf(run), "; resumable from ", run.request.out);
}

void giveUpTraining(Database& database, RunId id) {
    const TrainRun run = loadTraining(database, id);
    if (canResume(run)) {
        storeSummary(database, run, givenUpSummary(run));
    }
}

void markContinued(Database& database, const TrainRun& earlier, RunId later) {
    if (canResume(earlier)) {
        storeSummary(database, earlier, concat(continued, later, " after ", placeOf(earlier)));
    }
}

} // namespace headway
