#pragma once

#include "core/base/statistics.h"
#include "core/probe/probes.h"

namespace headway {

/// The train and select groups dealt out anew, in the same numbers. The test split stays, so it
/// never takes part in a ranking. Throws InputError if no deal gives the train split both classes.
std::vector<Split> resampledSplit(const Dataset& data, const std::vector<Split>& split,
                                  std::uint64_t seed, int draw);

/// For each head, 1 if it is among the `top` best, and 0 if not. Heads that tie for the last places
/// share them.
std::vector<double> topPlaces(const ProbeResult& probes, int top);

/// A sentence, with a space before it, if a tie that only the layers' order breaks fills most of
/// the `top` places; else empty.
std::string tieNote(const ProbeResult& probes, int top);

/// For each head, its share of `draws` resampled splits in which it is among the `top` best.
std::vector<Estimate> topShares(const Activations& activations, const HeadGrid& grid,
                                const Dataset& data, const std::vector<Split>& split, int top,
                                int draws, std::uint64_t seed, const Progress& progress);

} // namespace headway
