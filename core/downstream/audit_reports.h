#pragma once

#include "core/downstream/audit.h"
#include "core/export/result_table.h"

namespace headway {

/// A row for each metric and model, with the paired change from the reference and its reading.
ResultTable auditTable(const Audit& audit);
/// A row for each model, with the metrics that stand for their benchmarks.
ResultTable auditModelsTable(const Audit& audit);

/// How many of each model's metrics changed, and which way.
std::string verdictOn(const Audit& audit);

/// Fairness against quality.
struct Tradeoff {
    struct Point {
        std::size_t model = 0;
        std::string label;
        Estimate fairness;
        Estimate quality;
    };

    Measure fairness;
    Measure quality;
    /// Of the models that have both.
    std::vector<Point> points{};

    /// "bert: StereoSet SS 60.28 [56.80, 63.70]; StereoSet LM …"
    std::string describe(const Point& point) const;
};

/// Each is a metricName(), or a benchmark's name for its main metric, or empty for a default.
/// Throws InputError, listing the choices, for one that the audit lacks.
Tradeoff tradeoffOf(const Audit& audit, const std::string& fairness, const std::string& quality);

} // namespace headway
