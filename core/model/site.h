#pragma once

#include <array>

namespace headway {

/// Where a model is read and steered.
enum class Site {
    Heads,    ///< Each head's output, before the attention output projection.
    Residual, ///< Each block's output, which makes a grid of one "head" of width D in each layer.
};
constexpr auto enumNames(Site /*tag*/) {
    return std::array{"heads", "residual"};
}

} // namespace headway
