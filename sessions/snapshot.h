#pragma once

#include "sessions/view_state.h"
#include "sessions/workbench.h"

#include <optional>

namespace headway {

/// All that the window shows of a session. Reading it needs no model and no network.
struct Snapshot {
    Path file; ///< Empty for a session in memory.
    bool readOnly = false;
    ViewState view;
    ProbeRunPtr probes; ///< Null if nothing was probed.
    std::optional<GenerationRun> generation;
    /// Null if there is none to show. The sweep is of `probes`; the evaluation may be of none.
    EvaluationRunPtr evaluation;
    SweepRunPtr sweep;
};

/// The session as the window left it, or its latest runs where there are newer ones.
Snapshot takeSnapshot(Workbench& workbench);
/// The session with one run on show, and the controls set as that run had them.
Snapshot snapshotOfRun(Workbench& workbench, const ViewState& view, RunId id);

/// Does nothing if the session cannot be written.
void rememberView(Workbench& workbench, const ViewState& view);

} // namespace headway
