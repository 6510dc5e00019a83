#pragma once

#include "core/embed/layout.h"

// Exact t-SNE (van der Maaten and Hinton, 2008), for hundreds of points.

namespace headway {

/// [N, N], summing to 1: how likely each two rows of [N, D] are to be neighbours.
Array tsneAffinities(const Array& vectors, double perplexity);

enum class TsneStart {
    Rough, ///< Only breaks the symmetry: the points first gather under exaggerated affinities.
    Near,  ///< Is close to the result, and is only refined.
};

/// Descends the KL divergence from `start`, whose scale does not matter. It draws nothing at
/// random.
MapLayout tsneLayout(const Array& affinities, const MapLayout& start, TsneStart kind);

} // namespace headway
