#include "sessions/run_settings.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/json.h"
#include "sessions/exporting.h"
#include "sessions/store/runs.h"

namespace headway {
namespace {

void flatten(const std::string& name, const Json& value, std::vector<RunSetting>& settings) {
    if (value.is_structured()) {
        for (const auto& item : value.items()) {
            flatten(name.empty() ? item.key() : name + "." + item.key(), item.value(), settings);
        }
        return;
    }
    std::string text = value.is_string() ? value.get<std::string>() : dumpJson(value);
    if (!value.is_null() && !text.empty()) {
        settings.push_back({name, std::move(text)});
    }
}

} // namespace

std::vector<RunSetting> settingsOf(const RunRecord& run) {
    std::vector<RunSetting> settings;
    // A run that failed at once has no request.
    if (const Json request = Json::parse(run.request, nullptr, false); request.is_object()) {
        flatten("", request, settings);
    }
    return settings;
}

void requireNotASource(const Workbench& workbench, const Path& file) {
    requireNotTheSession(workbench, file);
    std::error_code unreachable;
    if (!std::filesystem::is_regular_file(file, unreachable)) {
        return;
    }
    for (const RunRecord& run : listRuns(workbench.database())) {
        for (const RunSetting& setting : settingsOf(run)) {
            // Runs record absolute paths, and an audit writes its data as NAME=PATH.
            const std::string& value = setting.value;
            const std::size_t start = value.starts_with('/') ? 0 : value.find("=/") + 1;
            if (value[start] == '/' &&
                std::filesystem::equivalent(value.substr(start), file, unreachable)) {
                throw InputError(concat(file.string(), " is a file that run ", run.id, " read."),
                                 "Export to another file.");
            }
        }
    }
}

} // namespace headway
