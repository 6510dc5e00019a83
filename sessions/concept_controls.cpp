#include "sessions/concept_controls.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/data/messages.h"
#include "core/model/site_grid.h"
#include "sessions/store/generations.h"
#include "sessions/store/runs.h"
#include "sessions/store/views.h"

#include <algorithm>
#include <utility>

namespace headway {
namespace {

const AddedConcept* entryOf(const Steering& steering, RunId run) {
    const auto found = std::ranges::find(steering.added, run, &AddedConcept::run);
    return found == steering.added.end() ? nullptr : &*found;
}

void dropEntry(Steering& steering, RunId run) {
    std::erase_if(steering.added, [=](const AddedConcept& added) { return added.run == run; });
}

AddedConcept shownSetting(const Steering& steering, RunId shown) {
    const AddedConcept* entry = entryOf(steering, shown);
    const bool off = entry != nullptr && !entry->enabled && steering.alpha == 0;
    return {shown, !off, off ? entry->alpha : steering.alpha, steering.topK, steering.direction};
}

/// Shifts at two sites cannot be summed, so only the shown run's site is steered.
void switchOffOtherSite(Steering& steering, const std::vector<ConceptRecord>& all, Site site) {
    for (AddedConcept& added : steering.added) {
        const auto record = std::ranges::find(all, added.run, &ConceptRecord::run);
        added.enabled = added.enabled && record != all.end() && record->site == site;
    }
}

std::string viewOfConcept(RunId run) {
    return concat("concept ", run);
}

} // namespace

AddedConcept conceptSetting(const Steering& steering, const ConceptRecord& record, RunId shown) {
    if (record.run == shown) {
        return shownSetting(steering, shown);
    }
    const AddedConcept* entry = entryOf(steering, record.run);
    return entry != nullptr ? *entry : AddedConcept{record.run, false, record.naturalAlpha()};
}

void setConcept(Steering& steering, const AddedConcept& setting, RunId shown) {
    dropEntry(steering, setting.run);
    if (setting.run == shown) {
        steering.alpha = setting.enabled ? setting.alpha : 0;
        steering.topK = setting.topK;
        steering.direction = setting.direction;
    }
    if (setting.run != shown || !setting.enabled) {
        // In one order, so that equal controls give equal sums.
        steering.added.insert(
            std::ranges::find_if(
                steering.added, [&](const AddedConcept& other) { return other.run > setting.run; }),
            setting);
    }
}

void switchOn(Steering& steering, const ConceptRecord& record, RunId shown) {
    AddedConcept setting = conceptSetting(steering, record, shown);
    setting.enabled = steering.enabled = true;
    setConcept(steering, setting, shown);
}

std::vector<ConceptRecord> conceptsToList(const std::vector<ConceptRecord>& all,
                                          const ProbeRun& shown, const Steering& steering) {
    std::vector<ConceptRecord> rows;
    for (const ConceptRecord& record : all) {
        const auto replaces = [&](const ConceptRecord& other) {
            return other.run > record.run && other.name == record.name &&
                   other.site == record.site && other.modelFingerprint == record.modelFingerprint;
        };
        if (record.modelFingerprint == shown.modelFingerprint &&
            (record.run == shown.id || entryOf(steering, record.run) != nullptr ||
             std::ranges::none_of(all, replaces))) {
            rows.push_back(record);
        }
    }
    return rows;
}

void handOverControls(Steering& steering, const ProbeRun* last, const ProbeRun& run) {
    if (last != nullptr) {
        AddedConcept left = shownSetting(steering, last->id);
        steering.alpha = left.alpha;
        left.enabled = false;
        dropEntry(steering, last->id);
        const bool sameSite = last->result.site == run.result.site;
        if (last->conceptName() != run.conceptName() || !sameSite) {
            setConcept(steering, left, run.id);
        }
        for (AddedConcept& added : steering.added) {
            added.enabled = added.enabled && sameSite;
        }
    }
    if (last == nullptr || last->modelFingerprint != run.modelFingerprint) {
        steering.added.clear();
    }
}

Snapshot withSettledConcepts(Workbench& workbench, Snapshot snapshot) {
    Steering& steering = snapshot.view.steering;
    if (!snapshot.probes) {
        steering.added.clear();
        return snapshot;
    }
    const RunId shown = snapshot.probes->id;
    const std::vector<ConceptRecord> all = listConcepts(workbench.database());
    std::erase_if(steering.added, [&](const AddedConcept& added) {
        const auto record = std::ranges::find(all, added.run, &ConceptRecord::run);
        return record == all.end() || record->modelFingerprint != snapshot.probes->modelFingerprint;
    });
    switchOffOtherSite(steering, all, snapshot.probes->result.site);
    if (const AddedConcept* own = entryOf(steering, shown)) {
        const AddedConcept setting = own->enabled ? *own : shownSetting(steering, shown);
        setConcept(steering, setting, shown);
    }
    return snapshot;
}

Snapshot snapshotOfConcept(Workbench& workbench, const ViewState& view, RunId id) {
    const RunId last = view.probeRun.value();
    const AddedConcept left = shownSetting(view.steering, last);
    const ConceptRecord record = loadConcept(workbench.database(), id);
    AddedConcept next = conceptSetting(view.steering, record, last);
    // It takes the place of those that its site switches off.
    next.enabled = next.enabled || record.site != loadConcept(workbench.database(), last).site;
    storeViewState(workbench.session(), viewOfConcept(last), view.steering);
    const Steering byHand =
        loadViewState<Steering>(workbench.database(), viewOfConcept(id)).value_or(Steering());

    // The run brings its own evaluation and sweep, and nothing else.
    Snapshot snapshot = snapshotOfRun(workbench, view, id);
    const ViewState turned = std::exchange(snapshot.view, view);
    ViewState& result = snapshot.view;
    result.probeRun = id;
    result.selected.reset();
    result.evaluationRun = turned.evaluationRun;
    result.sweepRun = turned.sweepRun;
    result.evaluation = turned.evaluation;
    result.method = turned.method;
    snapshot.generation.reset();
    if (view.generationRun && findRun(workbench.database(), *view.generationRun)) {
        snapshot.generation = loadGeneration(workbench.database(), *view.generationRun);
    }

    setConcept(result.steering, left, id);
    setConcept(result.steering, next, id);
    switchOffOtherSite(result.steering, listConcepts(workbench.database()), record.site);
    result.steering.picked = byHand.picked;
    result.steering.adjusted = byHand.adjusted;
    return snapshot;
}

RunId probeRunFor(Database& database, const ConceptRecord& vector, std::optional<RunId> shown) {
    std::optional<RunId> latest;
    for (const ConceptRecord& record : listConcepts(database)) {
        if (!record.isVector && record.modelFingerprint == vector.modelFingerprint &&
            record.site == vector.site) {
            if (record.run == shown) {
                return record.run;
            }
            latest = record.run;
        }
    }
    if (!latest) {
        throw InputError(concat("The vector ", excerpt(vector.name), " belongs to ", vector.model,
                                ", which this session has not probed in ", placeOf(vector.site),
                                "."),
                         "Probe that model there, and the vector appears among its concepts.");
    }
    return *latest;
}

} // namespace headway
