#pragma once

namespace headway {

/// Stands beside every measure of gender bias, and every method against it.
inline constexpr const char* fairnessCaveat =
    "These methods treat gender as binary, and cover English only. Even an ideal score does not "
    "certify fairness.";

} // namespace headway
