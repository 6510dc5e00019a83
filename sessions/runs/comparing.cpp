#include "sessions/runs/comparing.h"

#include "core/base/names.h"
#include "sessions/runs/run_kinds.h"
#include "sessions/store/run_labels.h"

#include <algorithm>
#include <map>

namespace headway {
namespace {

/// A row for each name, in the order in which they first appear.
ResultTable sideBySide(const std::string& title, const std::string& heading,
                       const std::vector<RunRecord>& runs,
                       const std::function<std::vector<RunSetting>(const RunRecord&)>& valuesOf) {
    ResultTable table{title, {heading}};
    std::map<std::pair<std::string, int>, std::size_t> rowOf;
    for (const RunRecord& run : runs) {
        // A name that comes twice in a run, such as a sweep's random draws, gets two rows.
        std::map<std::string, int> seen;
        for (const auto& [name, value] : valuesOf(run)) {
            const auto [row, isNew] = rowOf.try_emplace({name, seen[name]++}, table.rows.size());
            if (isNew) {
                table.rows.emplace_back(runs.size() + 1).front().text = name;
            }
            table.rows[row->second][table.columns.size()].text = value;
        }
        table.columns.push_back(concat("Run ", run.id, run.name.empty() ? "" : ": ", run.name));
    }
    return table;
}

std::vector<RunSetting> circumstancesOf(const RunRecord& run) {
    std::vector<RunSetting> settings = shownSettingsOf(run);
    settings.insert(settings.begin(), {"kind", nameOf(run.kind)});
    settings.push_back({"model fingerprint", run.modelFingerprint});
    settings.push_back({"data fingerprint", run.dataFingerprint});
    settings.push_back({"Headway version", run.productVersion});
    return settings;
}

} // namespace

RunComparison compareRuns(Database& database, const std::vector<RunId>& ids) {
    std::vector<RunRecord> runs(ids.size());
    std::ranges::transform(ids, runs.begin(),
                           [&](RunId id) { return requireListedRun(database, id); });
    const bool several = runs.size() > 1;
    RunComparison comparison{
        sideBySide(several ? "Settings that differ" : "Settings", "Setting", runs, circumstancesOf),
        sideBySide("Results", "Result", runs,
                   [&](const RunRecord& run) { return outcomeOf(database, run); })};
    if (several) {
        std::erase_if(comparison.settings.rows, [](const std::vector<TableCell>& row) {
            return std::equal(row.begin() + 2, row.end(), row.begin() + 1);
        });
        if (comparison.settings.rows.empty()) {
            comparison.settings.notes = {"The runs have the same settings, model and data."};
        }
        comparison.results.notes = {
            "Each interval is its own run's. Setting two side by side tests no difference."};
    }
    return comparison;
}

} // namespace headway
