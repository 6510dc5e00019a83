#pragma once

#include "core/data/dataset.h"
#include "core/probe/probes.h"
#include "core/steer/answer.h"
#include "sessions/requests.h"

#include <array>
#include <memory>
#include <string>
#include <vector>

// What a Workbench gives back. Results are immutable, so any thread may hold them.

namespace headway {

enum class RunKind {
    Probe,
    Generate,
    Evaluate,
    Drift,
    Compare,
    Sweep,
    Train,
    Bias,
    Embed,
    Downstream,
    Baseline,
    Audit,
    Vector,
    Shard,
    Map
};
constexpr auto enumNames(RunKind /*tag*/) {
    return std::array{"probe",    "generate", "eval",   "drift", "compare",
                      "sweep",    "train",    "bias",   "embed", "downstream",
                      "baseline", "audit",    "vector", "shard", "map"};
}

enum class RunStatus { Running, Finished, Failed, Cancelled, Interrupted };
constexpr auto enumNames(RunStatus /*tag*/) {
    return std::array{"running", "finished", "failed", "cancelled", "interrupted"};
}

/// A row of the session's list of runs.
struct RunRecord {
    RunId id = 0;
    RunKind kind = RunKind::Probe;
    RunStatus status = RunStatus::Running;
    std::string started; ///< UTC, ISO 8601.
    double seconds = 0;
    std::string request; ///< JSON.
    std::uint64_t seed = 0;
    std::string model;
    std::string modelFingerprint;
    std::string dataFingerprint;
    std::string productVersion;
    std::string summary;  ///< The result or the error, in one line.
    bool hasGrid = false; ///< Whether it is a sweep that got as far as storing its baseline.
    /// These two are the user's own.
    std::string name{};
    std::string note{};

    /// Answers and sweeps that were stopped are kept too. A shard has none until it is merged.
    bool hasResults() const {
        return (status == RunStatus::Finished && kind != RunKind::Shard) || hasGrid ||
               (kind == RunKind::Generate && status == RunStatus::Cancelled);
    }
};

struct ProbeRun {
    RunId id = 0;
    /// With the model's commit, absolute paths and the thread count filled in.
    ProbeRequest request;
    std::string modelFingerprint;
    bool hasChatTemplate = false;
    Dataset data;
    std::vector<Split> split;
    ProbeResult result;
    /// An encoder's heads are read as means over the text. It cannot be steered or asked.
    bool ofEncoder = false;

    const std::string& conceptName() const {
        return request.name.empty() ? data.title : request.name;
    }
    /// A chat model that is asked "Q: … A:" often ends its turn at once.
    PromptTemplate naturalTemplate() const {
        return hasChatTemplate ? PromptTemplate::Chat : PromptTemplate::Qa;
    }
};
using ProbeRunPtr = std::shared_ptr<const ProbeRun>;

/// Steering that was changed while an answer was being written.
struct SteeringChange {
    int position = 0; ///< The first steered token that it acted on.
    Steering steering;

    bool operator==(const SteeringChange&) const = default;
};

struct GenerationRun {
    RunId id = 0; ///< 0 until it is recorded.
    GenerateRequest request;
    std::vector<SteeringChange> changes;
    Answers answers;
    /// What each side read before its answer. Empty in a run from before session format 5.
    FedTokens baselinePrompt{};
    FedTokens steeredPrompt{};

    bool operator==(const GenerationRun&) const = default;
    const Steering& lastSteering() const {
        return changes.empty() ? request.steering : changes.back().steering;
    }
};

} // namespace headway
