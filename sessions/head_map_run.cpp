#include "sessions/head_map_run.h"

#include "core/base/digits.h"
#include "core/base/names.h"
#include "core/data/messages.h"
#include "core/model/site_grid.h"
#include "sessions/probe_reading.h"

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

/// With fewer groups, a bootstrap interval is too narrow to trust.
constexpr int fewestGroups = 6;

std::string withSign(double value) {
    return signedFixed(value, 3);
}

} // namespace

std::string HeadMapRun::title() const {
    const Steering& steering = request.steering;
    if (request.kind == HeadMapKind::Steer) {
        return concat("Steering at α ", steering.alpha, ", ", nameOf(steering.direction));
    }
    if (request.kind == HeadMapKind::Random) {
        return concat("A random shift at α ", steering.alpha);
    }
    return isCausal() ? "Ablation" : concat("In the top ", steering.topCount(probes->result.grid));
}

std::string HeadMapRun::legend() const {
    const std::string unit = nounOf(probes->result.site);
    if (!isCausal()) {
        return concat("The share of ", counted(samples, "resampled train and select split"),
                      " in which each ", unit, " is among the best ",
                      request.steering.topCount(probes->result.grid), "; seed ", request.seed,
                      ". Chance gives ", percent(baseline), ".");
    }
    return concat("What a change to each ", unit,
                  " alone adds to the log-probability per token of ", className(probes->request, 1),
                  " texts less that of ", className(probes->request, 0), " ones, which is ",
                  withSign(baseline), " nats with no change. n = ", counted(samples, "test group"),
                  "; seed ", request.seed, ".");
}

std::string HeadMapRun::text(const Estimate& cell) const {
    if (isCausal()) {
        return concat(withSign(cell.value), " [", withSign(cell.low), ", ", withSign(cell.high),
                      "]");
    }
    return concat(percent(cell.value, 0), " [", fixed(100 * cell.low, 0), ", ",
                  fixed(100 * cell.high, 0), "]");
}

bool HeadMapRun::standsOut(const Estimate& cell) const {
    return isCausal() ? samples >= fewestGroups && cell.excludesZero() : cell.low > baseline;
}

std::string HeadMapRun::verdict() const {
    const ProbeResult& result = probes->result;
    std::vector<HeadId> best = result.ranking();
    best.resize(request.steering.topCount(result.grid));
    const auto among = [&](const auto& holds) {
        return std::ranges::count_if(best, [&](HeadId head) { return holds(at(head)); });
    };
    const std::string start = concat("Of the top ", best.size(), " by accuracy, ");
    if (!isCausal()) {
        return concat(start, among([](const Estimate& cell) { return cell.value >= 0.5; }),
                      " stay there in at least half of ", counted(samples, "split"), ".");
    }
    if (samples < fewestGroups) {
        return concat("With only ", counted(samples, "test group"), ", no change is detectable.");
    }
    return concat(
        start, among([](const Estimate& cell) { return cell.low > 0; }), " raise the score and ",
        among([](const Estimate& cell) { return cell.high < 0; }), " lower it. Of all ",
        cells.size(), ", ",
        std::ranges::count_if(cells, [this](const Estimate& cell) { return standsOut(cell); }),
        " change it; chance alone gives about ",
        std::lround(0.05 * static_cast<double>(cells.size())), ".");
}

ResultTable HeadMapRun::table() const {
    const ProbeResult& result = probes->result;
    std::vector<HeadId> order = result.ranking();
    std::ranges::stable_sort(order, std::greater<>(),
                             [this](HeadId head) { return at(head).value; });
    ResultTable rows{.title = title(),
                     .columns = {result.site == Site::Heads ? "Head" : "Layer",
                                 isCausal() ? "Change" : "Share", "Select accuracy"},
                     .notes = {legend(), verdict()}};
    for (const HeadId head : order) {
        const Estimate& cell = at(head);
        const Score& select = result.at(head).select;
        rows.rows.push_back(
            {{result.label(head)},
             {text(cell), cell.value, {cell.value, cell.low, cell.high}},
             {select.text(), select.accuracy, {select.accuracy, select.low, select.high}}});
    }
    return rows;
}

Steering steeringOfMap(HeadMapKind kind, const Steering& steering, const HeadGrid& grid) {
    Steering read;
    if (kind == HeadMapKind::Stability) {
        read.topK = steering.topCount(grid);
    } else if (kind != HeadMapKind::Ablate) {
        read.alpha = steering.alpha;
        read.direction = kind == HeadMapKind::Random ? DirectionKind::Random : steering.direction;
    }
    return read;
}

HeadMapRunPtr mapToShow(const std::vector<HeadMapRunPtr>& maps, HeadMapKind kind,
                        const Steering& steering, std::optional<RunId> preferred) {
    HeadMapRunPtr latest;
    HeadMapRunPtr matching;
    for (const HeadMapRunPtr& map : maps) {
        if (map->request.kind == kind) {
            latest = map;
            if (map->request.steering == steeringOfMap(kind, steering, map->probes->result.grid) &&
                (!matching || matching->id != preferred)) {
                matching = map;
            }
        }
    }
    return matching ? matching : latest;
}

} // namespace headway
