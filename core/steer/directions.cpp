#include "core/steer/directions.h"

#include "core/base/random.h"
#include "core/steer/probe_texts.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace headway {
namespace {

double dot(std::span<const float> a, std::span<const float> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus<>(),
                              [](double x, double y) { return x * y; });
}

} // namespace

Array unitDirections(DirectionKind kind, const ProbeResult& probes, std::uint64_t seed) {
    if (kind == DirectionKind::Ccs) {
        throw std::invalid_argument("CCS directions do not come from probes");
    }
    Array theta = Array::zeros({probes.grid.count(), probes.grid.width});
    Random random(seed, "random directions");
    for (int head = 0; head < probes.grid.count(); ++head) {
        const std::span<float> row = theta.row(head);
        if (kind == DirectionKind::Random) {
            std::generate(row.begin(), row.end(), [&] { return random.normal(); });
        } else {
            const HeadProbe& probe = probes.heads[head];
            const auto& fitted = kind == DirectionKind::Probe ? probe.weight : probe.massMean;
            std::copy(fitted.begin(), fitted.end(), row.begin());
        }
        // A head that is the same for every text has no direction, and is left alone.
        const double length = std::sqrt(dot(row, row));
        for (float& value : row) {
            value = length > 0 ? static_cast<float>(value / length) : 0;
        }
    }
    return theta;
}

std::vector<double> spreadAlong(const Array& theta, const Activations& activations,
                                const Rows& rows) {
    const std::int64_t width = theta.shape[1];
    const auto count = static_cast<double>(rows.size());
    std::vector<double> sigma;
    std::vector<double> along(rows.size());
    for (std::int64_t head = 0; head < theta.shape[0]; ++head) {
        const Array values = activations.heads(head, 1);
        std::transform(rows.begin(), rows.end(), along.begin(), [&](std::int64_t row) {
            return dot(theta.row(head), values.row(0).subspan(row * width, width));
        });
        const double mean = std::accumulate(along.begin(), along.end(), 0.0) / count;
        double squares = 0;
        for (const double value : along) {
            squares += (value - mean) * (value - mean);
        }
        sigma.push_back(std::sqrt(squares / count));
    }
    return sigma;
}

std::vector<std::string> nextQuestionTexts(const Dataset& data, const std::vector<Split>& split,
                                           std::uint64_t seed) {
    std::vector<std::string> texts;
    for (const NextQuestion& next : sampleNextQuestions(data, split, seed)) {
        texts.push_back(next.text(PromptTemplate::Qa));
    }
    return texts;
}

} // namespace headway
