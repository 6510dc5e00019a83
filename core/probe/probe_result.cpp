#include "core/probe/probes.h"

#include "core/base/format.h"
#include "core/model/site_grid.h"

#include <algorithm>

namespace headway {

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

bool ProbeResult::beatsControls() const {
    const HeadProbe& head = at(best());
    return head.select.accuracy >
               std::max({controls.majority, controls.surface.accuracy, controls.shuffledMax}) &&
           head.test.low > std::max(controls.testMajority, controls.testSurface.accuracy);
}

std::string ProbeResult::verdict() const {
    return concat("The best ", nounOf(site), ", ", label(best()), ", scores ",
                  at(best()).test.text(), " on the test rows: ",
                  beatsControls() ? "above the controls."
                                  : "no detectable gain over the controls.");
}

} // namespace headway
