#include "sessions/run_settings.h"

#include "core/base/error.h"
#include "core/base/json.h"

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
    try {
        if (const Json request = parseJson(run.request, "The request"); request.is_object()) {
            flatten("", request, settings);
        }
    } catch (const InputError&) {
        // A run that failed at once has no request, and a damaged one has nothing to list.
    }
    return settings;
}

} // namespace headway
