#pragma once

#include "sessions/snapshot.h"
#include "sessions/store/vectors.h"

// How the window's one Steering holds a switch and a slider for every concept. The concept on show
// has the main controls, and the others are in Steering::added. While the one on show is switched
// off, the main α is 0, and its own α waits in an entry of Steering::added that is off.

namespace headway {

/// One that was never touched is off, at its natural α.
AddedConcept conceptSetting(const Steering& steering, const ConceptRecord& record, RunId shown);
void setConcept(Steering& steering, const AddedConcept& setting, RunId shown);
/// Also steering as a whole.
void switchOn(Steering& steering, const ConceptRecord& record, RunId shown);

/// The rows of the list: the model's latest concept of each name, and older ones that are in use.
std::vector<ConceptRecord> conceptsToList(const std::vector<ConceptRecord>& all,
                                          const ProbeRun& shown, const Steering& steering);

/// For a run that has just been probed, and takes the main controls from `last`, which may be null.
/// `last` keeps its α, and is switched off. Concepts of another model are dropped.
void handOverControls(Steering& steering, const ProbeRun* last, const ProbeRun& run);

/// Brings a snapshot's concepts into the form above, and drops those that are not of its model.
Snapshot withSettledConcepts(Workbench& workbench, Snapshot snapshot);

/// The session with another concept of the same model on show. Every concept keeps its switch and
/// its α, and the prompt and the answers stay. Heads that were picked or adjusted by hand are put
/// aside in the session until their concept is on show again.
Snapshot snapshotOfConcept(Workbench& workbench, const ViewState& view, RunId id);

/// A probe run of the vector's model: `shown` if it is one, else the latest. Throws InputError if
/// the session has none.
RunId probeRunFor(Database& database, const ConceptRecord& vector, std::optional<RunId> shown);

} // namespace headway
