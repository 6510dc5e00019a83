#pragma once

#include "core/eval/summary.h"
#include "core/eval/sweep.h"
#include "core/export/result_table.h"

// Results as the tables that the window shows, the command line prints and files hold.

namespace headway {

/// The paper's table: a row for each method, in the evaluation's order, with the main metrics.
ResultTable methodsTable(const Evaluation& evaluation, const Summary& summary);
/// A row for each metric of one method, or of every method: its interval, its differences from the
/// baseline and the control, and the counts improved and worsened.
ResultTable differencesTable(const Evaluation& evaluation, const Summary& summary,
                             std::optional<Method> method);
/// Has no rows if the questions have no categories.
ResultTable categoriesTable(const Evaluation& evaluation, Method method, Metric metric);
/// A row for each question, in order, with the baseline's answer and the method's: the written ones
/// with their verdicts if there are any, and otherwise the choices that score highest.
ResultTable questionsTable(const Evaluation& evaluation, Method method);
/// A row for each point, in order.
ResultTable sweepTable(const Sweep& sweep, const Tuning& tuning);

} // namespace headway
