#pragma once

#include "app/cli/command.h"
#include "core/export/result_table.h"
#include "sessions/evaluation_results.h"

namespace headway::cli {

Report reportOn(const EvaluationRun& run);
Report reportOn(const SweepRun& run);
Report reportOn(const JudgeAgreement& agreement, const std::string& judge);

} // namespace headway::cli
