#include "core/probe/probes.h"

#include "core/base/format.h"

#include <algorithm>

namespace headway {

double Controls::highest() const {
    return std::max({majority, surface.accuracy, shuffledMax});
}

std::vector<HeadId> ProbeResult::ranking() const {
    std::vector<HeadId> order;
    order.reserve(heads.size());
    for (int index = 0; index < grid.count(); ++index) {
        order.push_back(grid.at(index));
    }
    std::stable_sort(order.begin(), order.end(), [&](HeadId a, HeadId b) {
        return at(a).select.accuracy > at(b).select.accuracy;
    });
    return order;
}

std::string ProbeResult::verdict() const {
    const std::vector<HeadId> all = ranking();
    const auto count =
        std::count_if(all.begin(), all.end(), [&](HeadId id) { return beatsControls(id); });
    if (count == 0) {
        return "No detectable signal: no head's 95% interval lies above all three controls.";
    }
    return concat(count, " of ", all.size(), " heads ", count == 1 ? "has its" : "have their",
                  " 95% interval above all three controls.");
}

} // namespace headway
