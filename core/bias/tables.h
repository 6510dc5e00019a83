#pragma once

#include "core/bias/comparison.h"
#include "core/export/result_table.h"

namespace headway {

/// Before and after: a row for each model, with its rank and its headline figures.
ResultTable modelsTable(const BiasComparison& comparison, const BiasSummary& summary);

/// A row for each measure and model, with the paired change from the reference.
ResultTable changesTable(const BiasComparison& comparison, const BiasSummary& summary);

/// A row for each item, with every model's scores and the points that add up to its headline.
ResultTable itemsTable(const BiasComparison& comparison, const BenchmarkScores& scored);

} // namespace headway
