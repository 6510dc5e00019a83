#include "sessions/data_reports.h"

#include "core/base/format.h"

namespace headway {
namespace {

TableCell numberCell(double value, int decimals = 0) {
    return {fixed(value, decimals), value};
}

} // namespace

ResultTable classesTable(const DataPreview& preview) {
    ResultTable table{
        .columns = {"Class", "Rows", "Share", "Mean length", "Median", "Shortest", "Longest"}};
    const auto rows = static_cast<double>(preview.data.examples.size());
    for (int label = 1; label >= 0 && !preview.problem; --label) {
        const ClassStatistics& one = preview.statistics.classes.at(label);
        const double share = static_cast<double>(one.rows) / rows;
        table.rows.push_back({{label == 1 ? "Positive" : "Negative"},
                              numberCell(static_cast<double>(one.rows)),
                              {percent(share), share},
                              numberCell(one.meanLength, 1),
                              numberCell(one.medianLength, 1),
                              numberCell(static_cast<double>(one.shortest)),
                              numberCell(static_cast<double>(one.longest))});
    }
    return table;
}

} // namespace headway
