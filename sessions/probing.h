#pragma once

#include "sessions/workbench.h"

namespace headway {

/// Probes every head, or every layer's residual stream, and records the run, whether it finishes,
/// fails or is cancelled.
ProbeRunPtr probe(Workbench& workbench, const ProbeRequest& request, const Progress& progress);

/// The model that `run` probed, loaded as `choice` says. Throws InputError if `choice` leads to
/// other weights.
std::shared_ptr<const LanguageModel> probedModel(Workbench& workbench, const ProbeRun& run,
                                                 const ModelChoice& choice,
                                                 const Progress& progress);
/// The same for an encoder.
std::shared_ptr<const EncoderModel> probedEncoder(Workbench& workbench, const ProbeRun& run,
                                                  const ModelChoice& choice,
                                                  const Progress& progress);

/// Throws InputError if the run is of an encoder.
void requireSteerable(const ProbeRun& run);
/// None in an encoder.
std::vector<HeadId> steeredHeads(const Steering& steering, const ProbeRun& run);

// These come from the session where it holds them. Otherwise they load the model from `choice`,
// in the precision of the run, and add to the session.

/// [L·H, N, d] for the run's examples.
Activations probedActivations(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                              const Progress& progress);
/// The same, whole in memory whatever the budget.
Array probingActivations(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                         const Progress& progress);
Directions steeringDirections(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                              DirectionKind kind, std::uint64_t seed, const Progress& progress);

/// The run as it would be with another split of its rows, with no id and no controls.
ProbeRun refitted(const ProbeRun& run, const Activations& activations, std::vector<Split> split,
                  const Progress& progress);
/// As steeringDirections, but fitted now and stored nowhere, so the run may be a refitted one.
/// `activations` are the run's, or empty to have them fetched if they are needed.
Directions fitDirections(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                         DirectionKind kind, std::uint64_t seed,
                         std::optional<Activations> activations, const Progress& progress);
Directions fitDirections(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                         DirectionKind kind, std::uint64_t seed, const Array* activations,
                         const Progress& progress);

} // namespace headway
