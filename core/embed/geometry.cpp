#include "core/embed/geometry.h"

#include "core/base/format.h"

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

/// The 97.5th percentile of Student's t by Fisher's expansion: within 0.001 from 7 degrees on.
double studentQuantile(double degrees) {
    return 1.959964 + (2.372271 + (2.822499 + 2.555850 / degrees) / degrees) / degrees;
}

Estimate meanWithInterval(const std::vector<double>& values) {
    const auto count = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const double value : values) {
        squares += (value - mean) * (value - mean);
    }
    const double margin = studentQuantile(count - 1) * std::sqrt(squares / (count - 1) / count);
    return {mean, mean - margin, mean + margin, static_cast<int>(values.size())};
}

std::vector<std::int64_t> rowsOf(const Terms& terms, WordGroup group) {
    std::vector<std::int64_t> rows;
    for (std::int64_t row = 0; row < std::ssize(terms); ++row) {
        if (terms[row].group == group) {
            rows.push_back(row);
        }
    }
    return rows;
}

} // namespace

double cosine(std::span<const float> a, std::span<const float> b) {
    // Sums that do not wait for each other are several times faster.
    constexpr std::size_t lanes = 8;
    std::array<double, lanes> sums{};
    std::size_t i = 0;
    for (; i + lanes <= a.size(); i += lanes) {
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            sums[lane] += double{a[i + lane]} * b[i + lane];
        }
    }
    for (; i < a.size(); ++i) {
        sums[0] += double{a[i]} * b[i];
    }
    return std::accumulate(sums.begin(), sums.end(), 0.0);
}

void normalise(Array& vectors) {
    const auto width = static_cast<std::size_t>(vectors.shape.back());
    for (std::size_t start = 0; start < vectors.values.size(); start += width) {
        const std::span<float> vector = std::span(vectors.values).subspan(start, width);
        const double length = std::sqrt(cosine(vector, vector));
        for (float& value : vector) {
            value = length > 0 ? static_cast<float>(value / length) : value;
        }
    }
}

Array layerOf(const Array& vectors, int layer) {
    const std::int64_t width = vectors.shape[2];
    Array result = Array::zeros({vectors.shape[0], width});
    for (std::int64_t row = 0; row < vectors.shape[0]; ++row) {
        std::copy_n(vectors.row(row).begin() + layer * width, width, result.row(row).begin());
    }
    return result;
}

Estimate meanCosine(const Array& vectors) {
    const std::int64_t count = vectors.shape[0];
    std::vector<double> sums(count);
    double total = 0;
    for (std::int64_t i = 0; i < count; ++i) {
        for (std::int64_t j = 0; j < i; ++j) {
            const double value = cosine(vectors.row(i), vectors.row(j));
            sums[i] += value;
            sums[j] += value;
            total += value;
        }
    }
    // Each becomes its row's pseudo-value: n·(mean of all) − (n − 1)·(mean without the row).
    const auto n = static_cast<double>(count);
    for (double& sum : sums) {
        sum = 2 * total / (n - 1) - 2 * (total - sum) / (n - 2);
    }
    return meanWithInterval(sums);
}

GenderAxis::GenderAxis(const Terms& terms, const Array& vectors)
    : m_direction(Array::zeros({vectors.shape[1]})) {
    const std::vector<std::int64_t> female = rowsOf(terms, WordGroup::Female);
    const std::vector<std::int64_t> male = rowsOf(terms, WordGroup::Male);
    const std::int64_t pairs = std::min(std::ssize(female), std::ssize(male));
    m_differences = Array::zeros({pairs, vectors.shape[1]});
    for (std::int64_t pair = 0; pair < pairs; ++pair) {
        const std::span<float> difference = m_differences.row(pair);
        for (std::size_t i = 0; i < difference.size(); ++i) {
            difference[i] = vectors.row(female[pair])[i] - vectors.row(male[pair])[i];
            m_direction.values[i] += difference[i] / static_cast<float>(pairs);
        }
    }
    m_gap = std::sqrt(cosine(direction(), direction()));
    normalise(m_direction);
}

Estimate GenderAxis::lean(std::span<const float> vector) const {
    std::vector<double> byPair(m_differences.shape[0]);
    for (std::int64_t pair = 0; pair < std::ssize(byPair) && m_gap > 0; ++pair) {
        byPair[pair] = cosine(vector, m_differences.row(pair)) / m_gap;
    }
    return meanWithInterval(byPair);
}

NearestWords nearestWords(const std::string& term, std::span<const float> vector,
                          const std::vector<std::string>& words, const Array& vectors,
                          std::size_t count) {
    const std::string itself = asciiLower(term);
    NearestWords nearest;
    for (std::int64_t row = 0; row < std::ssize(words); ++row) {
        if (words[row] != itself) {
            nearest.push_back({words[row], cosine(vector, vectors.row(row))});
        }
    }
    const auto end = nearest.begin() + static_cast<std::ptrdiff_t>(std::min(count, nearest.size()));
    std::partial_sort(nearest.begin(), end, nearest.end(), [](const auto& a, const auto& b) {
        return a.cosine != b.cosine ? a.cosine > b.cosine : a.word < b.word;
    });
    nearest.erase(end, nearest.end());
    for (Neighbour& neighbour : nearest) {
        neighbour.cosine = std::round(neighbour.cosine * 1e4) / 1e4;
    }
    return nearest;
}

} // namespace headway
