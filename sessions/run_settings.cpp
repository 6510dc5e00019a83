#include "sessions/run_settings.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/json.h"

#include <algorithm>

namespace headway {
namespace {

enum class Lists { Apart, Joined };

std::string textOf(const Json& value) {
    return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : dumpJson(value);
}

void flatten(const std::string& name, const Json& value, Lists lists,
             std::vector<RunSetting>& settings) {
    std::string text;
    if (value.is_primitive()) {
        text = textOf(value);
    } else if (lists == Lists::Joined && value.is_array() &&
               std::all_of(value.begin(), value.end(), std::mem_fn(&Json::is_primitive))) {
        std::vector<std::string> texts(value.size());
        std::transform(value.begin(), value.end(), texts.begin(), textOf);
        text = join(texts, ", ");
    } else {
        for (const auto& item : value.items()) {
            flatten(name.empty() ? item.key() : name + "." + item.key(), item.value(), lists,
                    settings);
        }
    }
    if (!text.empty()) {
        settings.push_back({name, std::move(text)});
    }
}

std::vector<RunSetting> flattened(const RunRecord& run, Lists lists) {
    std::vector<RunSetting> settings;
    try {
        if (const Json request = parseJson(run.request, "The request"); request.is_object()) {
            flatten("", request, lists, settings);
        }
    } catch (const InputError&) {
        // A run that failed at once has no request, and a damaged one has nothing to list.
    }
    return settings;
}

} // namespace

std::vector<RunSetting> settingsOf(const RunRecord& run) {
    return flattened(run, Lists::Apart);
}

std::vector<RunSetting> shownSettingsOf(const RunRecord& run) {
    return flattened(run, Lists::Joined);
}

} // namespace headway
