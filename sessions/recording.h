#pragma once

#include "sessions/request_json.h"
#include "sessions/store/runs.h"

// How a job becomes a row of the session's runs. It fills in its RunRecorder's record, announces
// it, and does its work inside runRecorded.

namespace headway {

/// Calls `work`, which ends by finishing the recorder's run. If it throws, the run ends as failed
/// or as cancelled, and the exception is passed on. `onStop` gives a cancelled run its summary.
void runRecorded(RunRecorder& recorder, const std::function<void()>& work,
                 const std::function<std::string()>& onStop = {});

/// For a request with one model and one seed.
template <typename Request>
void noteRequest(RunRecord& record, const Request& request) {
    record.request = toJsonText(request);
    record.model = request.model.name;
    record.seed = request.seed;
}

/// Makes what was `asked` for mean the same later: it gets the commit or the absolute folder that
/// was `loaded`, and the number of threads that it stands for on this machine.
void settleChoice(ModelChoice& asked, const ModelChoice& loaded);

} // namespace headway
