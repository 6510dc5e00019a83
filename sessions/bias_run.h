#pragma once

#include "core/bias/comparison.h"
#include "sessions/requests.h"

#include <memory>

namespace headway {

struct BiasRequest {
    /// The reference, and the models that are set beside it.
    ModelChoice model;
    std::vector<ModelChoice> versus;
    /// With a probe run of the reference, that is scored a second time under `steering`.
    std::optional<RunId> probeRun;
    Steering steering;

    std::vector<Benchmark> benchmarks{Benchmark::StereoSet, Benchmark::CrowsPairs, Benchmark::Seat};
    /// For each Benchmark, its catalogue names, files or folders; if empty, its own entry.
    std::array<std::vector<std::string>, 3> data;
    std::string biasType = defaultBiasType;
    CrowsScoring scoring = CrowsScoring::Differing;
    /// Scores only so many StereoSet items and CrowS-Pairs pairs; 0 for all.
    int limit = 0;
    /// Draws the bootstrap, SEAT's splits and random directions.
    std::uint64_t seed = 0;

    bool operator==(const BiasRequest&) const = default;
    std::vector<std::string>& dataOf(Benchmark benchmark) {
        return data.at(static_cast<std::size_t>(benchmark));
    }
};

struct BiasRun {
    RunId id = 0;
    /// With the models' commits, absolute paths and the thread count filled in.
    BiasRequest request;
    BiasComparison comparison;
    BiasSummary summary;
};
using BiasRunPtr = std::shared_ptr<const BiasRun>;

/// What the window's Benchmarks page keeps in the session.
struct BiasControls {
    /// Its probe run says only that the probed model is steered, with whatever the sliders hold.
    BiasRequest request;
    std::optional<RunId> shownRun;
    /// A later run came from the command line, and is shown instead.
    RunId newestSeenRun = 0;
};

} // namespace headway
