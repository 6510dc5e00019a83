#pragma once

#include "app/cli/command.h"
#include "core/export/result_table.h"
#include "sessions/evaluation_results.h"

namespace headway::cli {

/// In aligned columns, without the title and the notes.
std::string textOf(const ResultTable& table);

Report reportOn(const EvaluationRun& run);
Report reportOn(const SweepRun& run);
Report reportOn(const JudgeAgreement& agreement, const std::string& judge);

} // namespace headway::cli
