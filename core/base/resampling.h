#pragma once

#include "core/base/random.h"
#include "core/base/statistics.h"

// The two halves of every bootstrap. Bootstrap joins them for units that are all of one kind.

namespace headway {

inline constexpr std::size_t resampleCount = 2000;

/// Places among the units. A resample draws from each stratum as many as it holds.
using Strata = std::vector<std::vector<std::size_t>>;

/// [resampleCount, units]: how often each unit is drawn. One that is in no stratum never is.
std::vector<std::uint8_t> drawResamples(std::size_t units, const Strata& strata, Random random);

/// Each statistic on all the units once, and on each of the resamples in `draws`.
std::vector<Resampled> onResamples(std::span<const std::uint8_t> draws,
                                   const Bootstrap::Statistics& statistics);

} // namespace headway
