#include "sessions/remembered.h"

#include "core/base/error.h"
#include "sessions/store/measurements.h"

#include <algorithm>
#include <chrono>

namespace headway {
namespace {

/// How much work a killed process loses.
constexpr std::chrono::seconds storeEvery(5);

} // namespace

std::vector<Json> remembered(Workbench& workbench, const std::vector<std::string>& keys,
                             const Measure& measure) {
    std::map<std::string, Json> values;
    Indices missing;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (!values.contains(keys[i])) {
            const std::optional<Json> stored = loadMeasurement(workbench.database(), keys[i]);
            values[keys[i]] = stored.value_or(Json());
            if (!stored) {
                missing.push_back(i);
            }
        }
    }

    std::map<std::string, Json> unstored;
    auto lastStored = std::chrono::steady_clock::now();
    const auto store = [&] {
        storeMeasurements(workbench.database(), unstored);
        unstored.clear();
        lastStored = std::chrono::steady_clock::now();
    };
    try {
        if (!missing.empty()) {
            measure(missing, [&](std::size_t place, Json value) {
                const std::string& key = keys[missing[place]];
                unstored[key] = values[key] = std::move(value);
                if (std::chrono::steady_clock::now() - lastStored > storeEvery) {
                    store();
                }
            });
            store();
        }
    } catch (const Cancelled&) {
        store();
        throw;
    }

    std::vector<Json> result(keys.size());
    std::ranges::transform(keys, result.begin(),
                           [&](const std::string& key) { return values[key]; });
    return result;
}

} // namespace headway
