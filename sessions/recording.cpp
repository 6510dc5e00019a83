#include "sessions/recording.h"

#include "core/base/error.h"

namespace headway {

void runRecorded(RunRecorder& recorder, const std::function<void()>& work,
                 const std::function<std::string()>& onStop) {
    try {
        work();
    } catch (const Cancelled&) {
        const std::string summary = onStop ? onStop() : "";
        if (summary.empty()) {
            recorder.fail();
        } else {
            recorder.finish(RunStatus::Cancelled, summary, {});
        }
        throw;
    } catch (...) {
        recorder.fail();
        throw;
    }
}

void settleChoice(ModelChoice& asked, const ModelChoice& loaded) {
    const int threads = useThreads(asked.compute.threads);
    asked = loaded;
    asked.compute.threads = threads;
}

} // namespace headway
