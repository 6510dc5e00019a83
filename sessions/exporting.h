#pragma once

#include "sessions/workbench.h"

// Safetensors files for other tools. Their layouts are in docs/commands.md.

namespace headway {

/// Throws InputError if writing to `file` would destroy the open session.
void requireNotTheSession(const Workbench& workbench, const Path& file);

void exportProbes(Workbench& workbench, const ProbeRun& run, const ModelChoice& model,
                  const Path& file, const Progress& progress);

/// Returns the heads that were written.
std::vector<HeadSetting> exportVectors(Workbench& workbench, const ProbeRun& run,
                                       const ModelChoice& model, const Steering& steering,
                                       std::uint64_t seed, const Path& file,
                                       const Progress& progress);

struct CaptureRequest {
    ModelChoice model;
    std::string text;
    /// If not null, the text is read under `steering`, with its last token as the answer's start.
    ProbeRunPtr probes;
    Steering steering;
    std::uint64_t seed = 0;
};

/// Returns the text's tokens.
TokenIds exportCapture(Workbench& workbench, const CaptureRequest& request, const Path& file,
                       const Progress& progress);

} // namespace headway
