#include "core/embed/tsne.h"

#include "core/embed/geometry.h"

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

constexpr int iterations = 600;
constexpr int exaggeratedIterations = 100;
constexpr double exaggeration = 4;

/// A Gaussian over the squared distances from one row, as wide as gives the perplexity.
std::vector<double> conditional(std::vector<double> distances, std::size_t own, double perplexity) {
    distances[own] = HUGE_VAL;
    const double nearest = *std::min_element(distances.begin(), distances.end());
    std::vector<double> weights(distances.size());
    double low = -30;
    double high = 30;
    for (int step = 0; step < 40; ++step) {
        const double middle = (low + high) / 2;
        const double precision = std::exp(middle);
        std::transform(distances.begin(), distances.end(), weights.begin(),
                       [&](double distance) { return std::exp(precision * (nearest - distance)); });
        const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
        double entropy = 0;
        for (double& weight : weights) {
            weight /= total;
            entropy -= weight > 0 ? weight * std::log(weight) : 0;
        }
        (entropy > std::log(perplexity) ? low : high) = middle;
    }
    return weights;
}

/// Of the KL divergence, with the affinities multiplied by `factor`.
MapLayout gradientAt(const MapLayout& layout, const Array& affinities, double factor) {
    const std::size_t count = layout.size();
    MapLayout pull(count);
    MapLayout push(count);
    const auto apply = [](MapLayout& forces, std::size_t i, std::size_t j, MapPoint force) {
        forces[i] = {forces[i].x + force.x, forces[i].y + force.y};
        forces[j] = {forces[j].x - force.x, forces[j].y - force.y};
    };
    double total = 0;
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const double x = layout[i].x - layout[j].x;
            const double y = layout[i].y - layout[j].y;
            const double kernel = 1 / (1 + x * x + y * y);
            const double attraction = affinities.values[i * count + j] * kernel;
            total += 2 * kernel;
            apply(pull, i, j, {attraction * x, attraction * y});
            apply(push, i, j, {kernel * kernel * x, kernel * kernel * y});
        }
    }
    for (std::size_t i = 0; i < count; ++i) {
        pull[i] = {4 * (factor * pull[i].x - push[i].x / total),
                   4 * (factor * pull[i].y - push[i].y / total)};
    }
    return pull;
}

/// One coordinate's momentum, and its gain, which grows while it keeps its direction.
struct Motion {
    double velocity = 0;
    double gain = 1;

    double step(double gradient, double momentum, double rate) {
        gain = std::max(velocity * gradient < 0 ? gain + 0.2 : gain * 0.8, 0.01);
        velocity = momentum * velocity - rate * gain * gradient;
        return velocity;
    }
};

} // namespace

Array tsneAffinities(const Array& vectors, double perplexity) {
    const std::int64_t count = vectors.shape[0];
    std::vector<double> squares(count);
    for (std::int64_t i = 0; i < count; ++i) {
        squares[i] = cosine(vectors.row(i), vectors.row(i));
    }
    Array affinities = Array::zeros({count, count});
    std::vector<double> distances(count);
    for (std::int64_t i = 0; i < count; ++i) {
        for (std::int64_t j = 0; j < count; ++j) {
            distances[j] = squares[i] + squares[j] - 2 * cosine(vectors.row(i), vectors.row(j));
        }
        const std::vector<double> weights = conditional(distances, i, perplexity);
        for (std::int64_t j = 0; j < count; ++j) {
            const auto half = static_cast<float>(weights[j] / static_cast<double>(2 * count));
            affinities.values[i * count + j] += half;
            affinities.values[j * count + i] += half;
        }
    }
    return affinities;
}

MapLayout tsneLayout(const Array& affinities, const MapLayout& start, TsneStart kind) {
    const bool rough = kind == TsneStart::Rough;
    MapLayout layout = between(MapLayout(start.size()), standardised(start), rough ? 0.01 : 5);
    // A larger step makes so few points overshoot, and the result chaotic.
    const double rate = static_cast<double>(layout.size()) / (4 * exaggeration);
    std::vector<std::array<Motion, 2>> motions(layout.size());
    for (int iteration = rough ? 0 : exaggeratedIterations; iteration < iterations; ++iteration) {
        const bool early = iteration < exaggeratedIterations;
        const double momentum = early ? 0.5 : 0.8;
        const MapLayout gradient = gradientAt(layout, affinities, early ? exaggeration : 1);
        for (std::size_t i = 0; i < layout.size(); ++i) {
            layout[i].x += motions[i][0].step(gradient[i].x, momentum, rate);
            layout[i].y += motions[i][1].step(gradient[i].y, momentum, rate);
        }
        if (iteration + 1 == exaggeratedIterations) {
            // Words without clusters have shrunk to a speck by now.
            layout = standardised(layout);
        }
    }
    return layout;
}

} // namespace headway
