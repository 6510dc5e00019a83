#pragma once

#include "core/data/corpus.h"
#include "core/export/export_record.h"
#include "sessions/workbench.h"

// The steering in forms that run without Headway. They are described in docs/exports.md.

namespace headway {

inline constexpr int controlVectorDocuments = 20;

struct SteeringExport {
    /// Null if the steering has only added concepts.
    ProbeRunPtr probes;
    ModelChoice model;
    /// Its positions are ignored: both exports shift them all.
    Steering steering;
    std::uint64_t seed = 0;
    Path out;

    /// For a model: whether one that is exact only within a shorter context will do.
    bool mayCutContext = false;
    /// For a control vector: the general text that its error is measured on.
    std::string text = defaultCorpus;
    int documents = controlVectorDocuments;
};

/// Bakes the steering into a model folder, which is loaded and verified before it takes its place.
/// So that two models need not fit in memory, the workbench lets go of the live one for that.
ExportRecord exportModel(Workbench& workbench, const SteeringExport& request,
                         const Progress& progress);

/// Writes a llama.cpp control vector, and measures the file by doing what llama.cpp does with it.
ExportRecord exportControlVector(Workbench& workbench, const SteeringExport& request,
                                 const Progress& progress);

} // namespace headway
