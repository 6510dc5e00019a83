#pragma once

#include "core/base/array.h"
#include "core/base/random.h"
#include "core/model/head.h"

// The shifts [L, H, d] that ITI is compared with.

namespace headway {

double normOf(const Array& shift);
/// A zero shift stays zero.
Array scaledTo(Array shift, double norm);

/// Moves each head as far as `shift` does, in a random direction.
Array randomOfSameNorm(const Array& shift, Random random);

std::vector<HeadId> randomHeads(const HeadGrid& grid, std::size_t count, Random random);

/// Keeps the `count` coordinates whose `weights` are largest in size, and zeroes the others.
Array onLargestWeights(Array shift, const Array& weights, std::size_t count);

} // namespace headway
