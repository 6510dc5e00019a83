#pragma once

#include "core/probe/probes.h"

#include <optional>
#include <span>

namespace headway {

/// Scores single tokens with a probe run's best heads, as docs/methods.md defines it. They are not
/// the heads that are steered, so scores stay comparable whatever the controls say.
class TokenScorer {
public:
    /// Scores nothing.
    TokenScorer() = default;
    /// Of the `count` best heads.
    TokenScorer(const ProbeResult& probes, int count);

    bool operator==(const TokenScorer&) const = default;

    /// Where activations must be read, if at all.
    std::optional<Site> site() const { return m_site; }
    /// The probes' mean probability of the positive class, from all of one token's activations at
    /// site().
    double score(std::span<const float> activations) const;

private:
    struct Probe {
        std::size_t offset = 0;
        std::vector<float> weight;
        double bias = 0;

        bool operator==(const Probe&) const = default;
    };

    std::optional<Site> m_site;
    std::vector<Probe> m_probes;
};

} // namespace headway
