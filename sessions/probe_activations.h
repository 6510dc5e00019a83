#pragma once

#include "core/model/activations.h"
#include "sessions/workbench.h"

#include <functional>

// How a probe run's activations are read and cached. probing.h has what others use of it.

namespace headway {

struct Shard;

/// Activations that have yet to be read. It refers to the arguments that it was made from.
struct PendingActivations {
    std::string key;
    Shape shape;
    /// Runs the model on the shard's rows.
    std::function<Activations(const Shard&)> read;
};

PendingActivations pendingExamples(Workbench& workbench, const ProbeRun& run,
                                   const ModelChoice& choice, const Progress& progress);

/// Where an answer to another question would start: what σ is measured on.
Activations nextQuestionActivations(Workbench& workbench, const ProbeRun& run,
                                    const ModelChoice& choice, const Progress& progress);

/// What the session may hold for a run.
struct ActivationTrace {
    std::int64_t bytes = 0;
    /// Empty if only the model's tokenizer can tell.
    std::optional<std::string> key;
};
std::vector<ActivationTrace> activationTraces(const ProbeRun& run);

/// Something that the session need not hold is worth a warning at most.
void storeIfPossible(const Workbench& workbench, const std::string& what, const Progress& progress,
                     const std::function<void()>& store);

} // namespace headway
