#pragma once

#include "core/data/column_choice.h"
#include "core/model/model_choice.h"
#include "core/steer/conversation.h"
#include "core/steer/decoding.h"
#include "core/steer/prompt.h"
#include "core/steer/steering.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What the window and the command line ask of a Workbench.

namespace headway {

using RunId = std::int64_t;

/// Which tokens of a text give its activations.
enum class Pooling { Last, Mean };
constexpr auto enumNames(Pooling /*tag*/) {
    return std::array{"last", "mean"};
}

struct ProbeRequest {
    ModelChoice model;
    /// Catalogue names, files or folders, which are joined.
    std::vector<std::string> data;
    std::uint64_t seed = 0;
    ColumnChoice columns{};
    /// If empty, the last token for a decoder and the mean for an encoder.
    std::optional<Pooling> pooling{};
    /// How the examples are framed.
    PromptTemplate form = PromptTemplate::Qa;
    ChatSettings chat{};
    /// What to call the concept; if empty, the data's title.
    std::string name{};
    Site site = Site::Heads;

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
    ChatSettings chat{};
    /// The conversation before `prompt`.
    std::vector<Turn> history{};

    bool operator==(const GenerateRequest&) const = default;
};

} // namespace headway
