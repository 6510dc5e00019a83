#pragma once

#include "core/model/model_choice.h"
#include "core/steer/decoding.h"
#include "core/steer/prompt.h"
#include "core/steer/steering.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What the window and the command line ask of a Workbench.

namespace headway {

using RunId = std::int64_t;

struct ProbeRequest {
    ModelChoice model;
    /// Catalogue names, files or folders, which are joined.
    std::vector<std::string> data;
    std::uint64_t seed = 0;

    bool operator==(const ProbeRequest&) const = default;
};

struct GenerateRequest {
    ModelChoice model;
    /// The probe run that gives the heads and directions. Without one nothing is steered.
    std::optional<RunId> probeRun;
    std::string prompt;
    PromptTemplate form = PromptTemplate::Qa;
    /// Its seed also draws the random directions.
    Decoding decoding;
    Steering steering;

    bool operator==(const GenerateRequest&) const = default;
};

} // namespace headway
