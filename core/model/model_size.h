#pragma once

#include "core/model/spec.h"

#include <cstdint>

namespace headway {

/// The outputs of a block's joined matrices for queries, keys and values.
inline std::int64_t queryKeyValueWidth(const ModelSpec& spec) {
    return std::int64_t{spec.grid.width} * (spec.grid.heads + 2 * spec.keyValueHeads);
}

/// The outputs of an MLP's first matrices, with the gate if there is one.
inline std::int64_t mlpInputWidth(const ModelSpec& spec) {
    return spec.mlpWidth * (spec.names.joinedGate ? 2 : std::ssize(spec.names.mlpInput));
}

/// The elements of all blocks' matrices, in floating point since an absurd config would overflow.
inline double blockElements(const ModelSpec& spec) {
    const std::int64_t lines = queryKeyValueWidth(spec) +
                               std::int64_t{spec.grid.heads} * spec.grid.width +
                               mlpInputWidth(spec) + spec.mlpWidth;
    return static_cast<double>(lines) * spec.hidden * spec.grid.layers;
}

} // namespace headway
