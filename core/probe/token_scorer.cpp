#include "core/probe/token_scorer.h"

#include <cmath>

namespace headway {

TokenScorer::TokenScorer(const ProbeResult& probes, int count) : m_site(probes.site) {
    const std::vector<HeadId> ranking = probes.ranking();
    for (const HeadId head : std::span(ranking).first(count)) {
        const HeadProbe& probe = probes.at(head);
        m_probes.push_back(
            {probes.grid.index(head) * probe.weight.size(), probe.weight, probe.bias});
    }
}

double TokenScorer::score(std::span<const float> activations) const {
    double sum = 0;
    for (const Probe& probe : m_probes) {
        const double margin =
            std::inner_product(probe.weight.begin(), probe.weight.end(),
                               activations.subspan(probe.offset).begin(), probe.bias);
        sum += 1 / (1 + std::exp(-margin));
    }
    return sum / static_cast<double>(m_probes.size());
}

} // namespace headway
