#pragma once

#include <array>

// The ways to look at a probe run and at its answers.

namespace headway {

/// What each cell of the layer × head grid shows.
enum class HeadMapKind { Accuracy, Stability, Steer, Random, Ablate };
constexpr auto enumNames(HeadMapKind /*tag*/) {
    return std::array{"accuracy", "stability", "steer", "random", "ablate"};
}

/// What is shown of the selected head.
enum class HeadPage { Scatter, Examples, Attention, Tokens };
constexpr auto enumNames(HeadPage /*tag*/) {
    return std::array{"scatter", "examples", "attention", "tokens"};
}

enum class ScatterColour { Label, Length, Negation, Category };
constexpr auto enumNames(ScatterColour /*tag*/) {
    return std::array{"label", "length", "negation", "category"};
}

enum class TokenColour { None, ProbeScore, Kl };
constexpr auto enumNames(TokenColour /*tag*/) {
    return std::array{"none", "probe-score", "kl"};
}

} // namespace headway
