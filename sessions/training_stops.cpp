#include "sessions/training_stops.h"

#include "core/base/format.h"
#include "sessions/store/trainings.h"

namespace headway {
namespace {

std::string placeOf(const TrainRun& run) {
    return concat("step ", run.steps.size(), " of ", run.totalSteps);
}

std::string givenUpSummary(const TrainRun& run) {
    return concat("Cancelled after ", placeOf(run), "; its folder is ", run.request.out);
}

/// A failure keeps its cause.
void closeIfResumable(Database& database, const TrainRun& run, TrainingClosure closure,
                      const std::string& summary) {
    if (canResume(run)) {
        closeTraining(database, run.id, closure,
                      run.status == RunStatus::Failed ? concat(summary, ". ", run.summary)
                                                      : summary);
    }
}

} // namespace

bool canResume(const TrainRun& run) {
    return run.totalSteps > 0 && run.status != RunStatus::Finished && !run.closure;
}

std::string stoppedSummary(Database& database, const TrainRun& run) {
    return loadTraining(database, run.id).closure == TrainingClosure::GivenUp
               ? givenUpSummary(run)
               : concat("Stopped after ", placeOf(run), "; resumable from ", run.request.out);
}

void giveUpTraining(Database& database, RunId id) {
    const TrainRun run = loadTraining(database, id);
    closeIfResumable(database, run, TrainingClosure::GivenUp, givenUpSummary(run));
}

void markContinued(Database& database, const TrainRun& earlier, RunId later) {
    closeIfResumable(database, earlier, TrainingClosure::Continued,
                     concat("Continued by run ", later, " after ", placeOf(earlier)));
}

} // namespace headway
