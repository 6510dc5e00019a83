#pragma once

#include "sessions/bias_run.h"
#include "sessions/workbench.h"

namespace headway {

/// Scores the request's models on its benchmarks, and records the run. An item that the session has
/// scored with the same model, precision and steering is not scored again, so a stopped run
/// resumes and one more model costs one model.
///
/// A model with no masked-LM head is refused, unless SEAT is among the benchmarks and some model
/// has the head: then it is scored on SEAT alone.
BiasRunPtr scoreBias(Workbench& workbench, const BiasRequest& request, const Progress& progress);

} // namespace headway
