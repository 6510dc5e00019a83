#pragma once

#include "sessions/bias_run.h"
#include "sessions/workbench.h"

namespace headway {

/// What the window's Benchmarks page shows of a session. Reading it needs no model and no network.
struct BiasSnapshot {
    std::optional<BiasRequest> controls;
    BiasRunPtr run; ///< Null if nothing was scored.
};

/// The page as the window left it, or the latest run if the window has not seen that.
BiasSnapshot takeBiasSnapshot(Workbench& workbench);
/// Does nothing if the session cannot be written.
void rememberBiasView(Workbench& workbench, const BiasRequest& controls,
                      std::optional<RunId> shown);

} // namespace headway
