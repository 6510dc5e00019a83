#pragma once

#include "core/model/compute.h"

#include <filesystem>
#include <string>

namespace headway {

/// Which model to load, and how to run it.
struct ModelChoice {
    std::string name;     ///< A hub name or a folder.
    std::string revision; ///< A hub branch, tag or commit; empty for the latest.
    Compute compute;

    bool operator==(const ModelChoice&) const = default;

    /// For a choice that a run recorded, where only a folder has no revision.
    bool isMissingFolder() const {
        std::error_code unreachable;
        return revision.empty() && !std::filesystem::exists(name, unreachable);
    }
};

} // namespace headway
