#pragma once

#include "app/cli/command.h"
#include "core/export/result_table.h"
#include "sessions/bias_run.h"

namespace headway::cli {

/// A lone benchmark's fields stand at the top, unless they are asked for `byBenchmark`.
Report reportOn(const BiasRun& run, bool byBenchmark);

/// For `export table`: "bias", "bias-changes", and each benchmark's name for its items.
std::vector<std::string> biasTableNames();
ResultTable biasTableOf(Context& context);

} // namespace headway::cli
