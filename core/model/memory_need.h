#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"
#include "core/model/model_choice.h"

#include <cstdint>
#include <optional>
#include <string>

namespace headway {

/// The bytes that a decoder or an encoder takes, estimated from its config.json alone.
struct MemoryNeed {
    std::int64_t weights = 0;
    /// With the most that loading them, or running a full pass, takes for a while. What a job
    /// gathers, such as the activations of all its rows, is not counted.
    std::int64_t total = 0;
};

/// Throws InputError as readSpec does.
MemoryNeed memoryNeed(const Path& configJson, const std::string& modelName, Precision precision);

/// Of a folder or a cached model, with no network. Nothing for any other name, or for a model that
/// would be refused.
std::optional<MemoryNeed> memoryNeedOnDisk(const std::string& name, Precision precision);

/// Throws InputError if the model is for the CPU and will not fit. Else returns the Progress with
/// which to fetch and load its weights, whose stages show the need.
Progress requireMemory(const Path& configJson, const ModelChoice& choice, const Progress& progress);

} // namespace headway
