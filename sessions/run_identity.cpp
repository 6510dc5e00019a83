#include "sessions/run_identity.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/names.h"
#include "core/data/messages.h"
#include "sessions/run_settings.h"
#include "sessions/store/runs.h"

#include <algorithm>

namespace headway {
namespace {

bool matters(const std::string& name, RunKind kind) {
    // An audit's fingerprint does not cover its tasks' data.
    const bool isSource = (name.starts_with("data.") && kind != RunKind::Audit) || name == "file" ||
                          name == "model.name" || name == "model.revision";
    return !isSource && !name.ends_with(".threads");
}

} // namespace

std::vector<Json::json_pointer> placesOfRuns(const Json& request) {
    std::vector<Json::json_pointer> places{Json::json_pointer("/probe_run"),
                                           Json::json_pointer("/sweep_run")};
    const Json::json_pointer added("/steering/added");
    for (std::size_t i = 0; request.contains(added / i); ++i) {
        places.push_back(added / i / "run");
    }
    std::erase_if(places, [&](const Json::json_pointer& place) {
        return !request.contains(place) || !request[place].is_number_integer();
    });
    return places;
}

RunRecord requireRun(Database& database, RunId id) {
    std::optional<RunRecord> run = findRun(database, id);
    if (!run) {
        throw InputError(concat("A session has lost run ", id, ", on which a later run rests."),
                         "Use an earlier copy of the file, or run the job again.");
    }
    return std::move(*run);
}

RunIdentity identityOf(Database& database, const RunRecord& run) {
    RunIdentity identity{{"model", run.modelFingerprint}, {"data", run.dataFingerprint}};
    Json request = parseJson(run.request, "A request in the session");
    // Before session format 6 a request had no site.
    if (run.kind == RunKind::Probe && request.is_object()) {
        request.emplace("site", nameOf(Site::Heads));
    }
    for (const Json::json_pointer& place : placesOfRuns(request)) {
        const RunId id = request[place];
        // Only an earlier run can be rested on.
        const RunRecord ground = requireRun(database, id < run.id ? id : 0);
        request[place] = identityOf(database, ground);
    }
    for (const auto& [name, value] : settingsOf({.request = dumpJson(request)})) {
        if (matters(name, run.kind)) {
            identity[name] = value;
        }
    }
    return identity;
}

std::string firstDifference(const RunIdentity& one, const RunIdentity& expected) {
    const auto valueIn = [](const RunIdentity& identity, const std::string& name) {
        return identity.contains(name) ? excerpt(identity.at(name)) : "not set";
    };
    std::vector<RunIdentity::value_type> different;
    std::ranges::set_symmetric_difference(one, expected, std::back_inserter(different));
    if (different.empty()) {
        return "";
    }
    // The job's own settings have shorter names than those of the runs that it rests on.
    const std::string& name = std::ranges::min_element(different, {}, [](const auto& setting) {
                                  return setting.first.size();
                              })->first;
    return concat(name, " is ", valueIn(one, name), " instead of ", valueIn(expected, name));
}

} // namespace headway
