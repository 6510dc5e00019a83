#include "sessions/concepts.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/names.h"
#include "core/data/messages.h"
#include "core/model/language_model.h"
#include "core/model/site_grid.h"
#include "core/steer/added_concepts.h"
#include "sessions/probing.h"
#include "sessions/store/probes.h"
#include "sessions/store/runs.h"
#include "sessions/store/vectors.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

namespace headway {
namespace {

/// What steering needs of a probe run.
struct FittedConcept {
    std::string key;
    ProbeResult probes;
    Directions directions;
};

/// A slider asks many times a second, and loading a run reads all its texts; in a read-only session
/// its directions would even be fitted anew. So the last few are kept by the workbench's thread,
/// under a key that settles their content.
std::shared_ptr<const FittedConcept> fitted(Workbench& workbench, const AddedConcept& added,
                                            const ModelChoice& model, std::uint64_t seed,
                                            const Progress& progress) {
    constexpr std::size_t most = 16;
    thread_local std::deque<std::shared_ptr<const FittedConcept>> kept;
    const RunRecord record = findRun(workbench.database(), added.run).value();
    std::string key =
        join({workbench.session().path().string(), std::to_string(record.id), record.request,
              record.modelFingerprint, record.dataFingerprint, nameOf(added.direction),
              added.direction == DirectionKind::Random ? std::to_string(seed) : ""},
             "\n");
    for (const auto& entry : kept) {
        if (entry->key == key) {
            return entry;
        }
    }
    ProbeRun run = loadProbeRun(workbench.database(), added.run);
    Directions directions =
        steeringDirections(workbench, run, model, added.direction, seed, progress);
    kept.push_front(std::make_shared<FittedConcept>(
        FittedConcept{std::move(key), std::move(run.result), std::move(directions)}));
    kept.resize(std::min(kept.size(), most));
    return kept.front();
}

Array shiftOf(Workbench& workbench, const ConceptRecord& record, const AddedConcept& added,
              const ModelChoice& model, std::uint64_t seed, const Progress& progress) {
    if (!record.isVector) {
        const auto fit = fitted(workbench, added, model, seed, progress);
        return steeringShift(steeringOf(added), fit->probes, fit->directions);
    }
    Array shift = loadVector(workbench.database(), record.run);
    for (float& value : shift.values) {
        value = static_cast<float>(added.alpha * value);
    }
    return shift;
}

void addTo(Array& sum, const Array& shift, const std::string& name) {
    if (shift.shape != sum.shape) {
        throw InputError(concat("The concept ", excerpt(name), " does not fit its own model."),
                         "The session was changed by another program. Probe or import it again.");
    }
    std::ranges::transform(sum.values, shift.values, sum.values.begin(), std::plus<>());
    if (!std::ranges::all_of(sum.values, [](float value) { return std::isfinite(value); })) {
        throw InputError(
            concat("The steering strength of ", excerpt(name), " is not a finite number."),
            "Give its α as an ordinary number.");
    }
}

} // namespace

Site steeredSite(Database& database, const ProbeRun* run, const Steering& steering) {
    std::map<Site, std::string> steered;
    const auto note = [&](Site site, const std::string& name, RunId id) {
        steered.try_emplace(site, concat(excerpt(name), " (run ", id, ") steers ", placeOf(site)));
    };
    if (run != nullptr) {
        note(run->result.site, run->conceptName(), run->id);
    }
    for (const AddedConcept& added : activeConcepts(steering)) {
        const ConceptRecord record = loadConcept(database, added.run);
        note(record.site, record.name, record.run);
    }
    if (steered.size() > 1) {
        throw InputError(concat("The concept ", steered[Site::Heads], ", and ",
                                steered[Site::Residual], ". The two cannot be summed."),
                         "Leave one out, or probe it again with the other's --site.");
    }
    return steered.empty() ? Site::Heads : steered.begin()->first;
}

Array wholeShift(Workbench& workbench, const ProbeRun* run, const ModelChoice& model,
                 const Steering& steering, std::uint64_t seed, const Progress& progress) {
    if (run == nullptr && steering.added.empty()) {
        return {};
    }
    const Site site = steeredSite(workbench.database(), run, steering);
    std::string fingerprint;
    HeadGrid grid;
    if (run != nullptr) {
        requireSteerable(*run);
        fingerprint = run->modelFingerprint;
        grid = run->result.grid;
        chosenHeads(steering, run->result);
    } else {
        const auto loaded = workbench.model(model, progress);
        fingerprint = loaded->fingerprint;
        grid = gridAt(site, loaded->decoder.spec());
    }

    // A wrong concept shows before any σ is measured.
    const std::vector<AddedConcept> active = activeConcepts(steering);
    std::vector<ConceptRecord> records;
    for (const AddedConcept& added : active) {
        const ConceptRecord& record =
            records.emplace_back(loadConcept(workbench.database(), added.run));
        if (record.modelFingerprint != fingerprint) {
            throw InputError(concat("The concept ", excerpt(record.name), " (run ", record.run,
                                    ") belongs to ", record.model, ", and the files of ",
                                    run != nullptr ? run->request.model.name : model.name,
                                    " are not that model's."),
                             concat("Steer its own model with --model, or ",
                                    record.isVector ? "import" : "probe", " it for this one."));
        }
    }

    Array sum = run == nullptr
                    ? Array::zeros(shiftShapeAt(site, grid))
                    : steeringShift(steering, run->result,
                                    steeringDirections(workbench, *run, model, steering.direction,
                                                       seed, progress));
    for (std::size_t i = 0; i < active.size(); ++i) {
        addTo(sum, shiftOf(workbench, records[i], active[i], model, seed, progress),
              records[i].name);
    }
    return sum;
}

std::string describeWhole(Database& database, const ProbeRun* run, const Steering& steering) {
    std::vector<std::string> parts;
    if (run != nullptr) {
        Steering own = steering;
        own.added.clear();
        parts.push_back(describe(own, run->result));
    }
    for (const AddedConcept& added : activeConcepts(steering)) {
        const ConceptRecord record = loadConcept(database, added.run);
        std::string& part =
            parts.emplace_back(concat(record.name, record.isVector ? " ×" : " α ", added.alpha));
        if (!record.isVector && added.topK) {
            part += ", " + counted(*added.topK, nounOf(record.site));
        }
        if (!record.isVector && added.direction != DirectionKind::MassMean) {
            part += ", " + nameOf(added.direction);
        }
    }
    return parts.empty() ? "off" : join(parts, " + ");
}

} // namespace headway
