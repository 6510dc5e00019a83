#pragma once

#include "core/base/array.h"
#include "core/probe/probes.h"

#include <array>
#include <string>
#include <vector>

namespace headway {

enum class DirectionKind { MassMean, Probe, Random, Ccs };
constexpr auto enumNames(DirectionKind /*tag*/) {
    return std::array{"mass-mean", "probe", "random", "ccs"};
}

/// The texts whose activations give σ. Neither kind holds a test group.
enum class SigmaSource {
    NextQuestion, ///< "Q: … A: … Q: …", which resembles the moment that an answer starts.
    ProbingTexts, ///< The train and select texts, for data without questions.
};
constexpr auto enumNames(SigmaSource /*tag*/) {
    return std::array{"next-question", "probing-texts"};
}

/// Where each head is pushed, and how far α = 1 pushes it.
struct Directions {
    Array theta;               ///< [L·H, d], of unit length.
    std::vector<double> sigma; ///< [L·H]: the population standard deviation of θ·x.
    SigmaSource source = SigmaSource::ProbingTexts;

    bool operator==(const Directions&) const = default;
};

/// θ, as [L·H, d]. Only random directions use the seed. CCS needs activations: see ccs.h.
Array unitDirections(DirectionKind kind, const ProbeResult& probes, std::uint64_t seed);

/// σ for each head, over `rows` of `activations` [L·H, N, d].
std::vector<double> spreadAlong(const Array& theta, const Activations& activations,
                                const Rows& rows);

/// A seeded sample of train and select texts, each followed by one of those splits' questions.
std::vector<std::string> nextQuestionTexts(const Dataset& data, const std::vector<Split>& split,
                                           std::uint64_t seed);

} // namespace headway
