#include "core/probe/words_only.h"

#include "core/text/unicode.h"

#include <utf8proc.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <string>
#include <utility>

namespace headway {
namespace {

using Word = std::u32string;
using Vector = std::vector<double>;

/// Lower-cased runs of letters, marks and digits. In the scripts that put no space between words,
/// which are those set in wide characters, each character counts as one.
std::vector<Word> splitWords(const std::string& text) {
    std::vector<Word> words;
    bool inWord = false;
    for (const std::string_view bytes : characters(text)) {
        const auto character = static_cast<utf8proc_int32_t>(firstUnit(bytes).code);
        const auto category = utf8proc_category(character);
        if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NO) {
            inWord = false;
            continue;
        }
        const bool wide = utf8proc_charwidth(character) == 2;
        if (!inWord || wide) {
            words.emplace_back();
        }
        words.back() += static_cast<char32_t>(utf8proc_tolower(character));
        inWord = !wide;
    }
    return words;
}

/// A text's features. In a weight vector, entry 0 is the bias and entry 1 weighs the length.
struct Features {
    double length = 0;
    std::vector<std::size_t> words;

    double dot(const Vector& weights) const {
        double sum = weights[0] + weights[1] * length;
        for (const std::size_t word : words) {
            sum += weights[word];
        }
        return sum;
    }
    void addTo(Vector& sum, double factor) const {
        sum[0] += factor;
        sum[1] += factor * length;
        for (const std::size_t word : words) {
            sum[word] += factor;
        }
    }
};

double dot(const Vector& a, const Vector& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// a + factor·b
Vector plus(Vector a, double factor, const Vector& b) {
    std::transform(a.begin(), a.end(), b.begin(), a.begin(),
                   [=](double x, double y) { return x + factor * y; });
    return a;
}

/// The gradient of ½|w|², which spares the bias.
Vector penalty(Vector weights) {
    weights[0] = 0;
    return weights;
}

/// Newton's method with conjugate gradients. The heads' solver forms its Hessian, which a
/// vocabulary is too large for.
class SparseLogistic {
public:
    void add(const Features& features, int label) {
        m_rows.push_back({&features, 2.0 * label - 1});
    }

    Vector fit(std::size_t size) {
        Vector weights(size);
        for (int iteration = 0; iteration < 100; ++iteration) {
            Vector gradient = penalty(weights);
            for (Row& row : m_rows) {
                const double wrong = 1 / (1 + std::exp(row.sign * row.features->dot(weights)));
                row.features->addTo(gradient, -row.sign * wrong);
                row.curvature = wrong * (1 - wrong);
            }
            const Vector step = solve(gradient);
            const double decrement = dot(gradient, step);
            if (decrement < 1e-10) {
                break;
            }
            const double before = loss(weights);
            double rate = 1;
            while (rate > 1e-9 &&
                   loss(plus(weights, -rate, step)) > before - rate * decrement / 1e4) {
                rate /= 2;
            }
            weights = plus(weights, -rate, step);
        }
        return weights;
    }

private:
    struct Row {
        const Features* features;
        double sign;
        double curvature = 0;
    };

    double loss(const Vector& weights) const {
        double sum = dot(weights, penalty(weights)) / 2;
        for (const Row& row : m_rows) {
            const double z = -row.sign * row.features->dot(weights);
            sum += std::max(z, 0.0) + std::log1p(std::exp(-std::abs(z)));
        }
        return sum;
    }

    /// Hessian⁻¹·gradient, roughly.
    Vector solve(const Vector& gradient) const {
        Vector solution(gradient.size());
        Vector residual = gradient;
        Vector direction = gradient;
        double error = dot(residual, residual);
        const double enough = error * 1e-6;
        for (int iteration = 0; iteration < 500 && error > enough; ++iteration) {
            Vector curved = penalty(direction);
            for (const Row& row : m_rows) {
                row.features->addTo(curved, row.curvature * row.features->dot(direction));
            }
            const double length = error / dot(direction, curved);
            solution = plus(solution, length, direction);
            residual = plus(residual, -length, curved);
            const double previous = std::exchange(error, dot(residual, residual));
            direction = plus(residual, error / previous, direction);
        }
        return solution;
    }

    std::vector<Row> m_rows;
};

} // namespace

std::vector<float> wordsOnlyMargins(const Dataset& data, const Rows& train) {
    // Words that no training row holds keep a weight of exactly 0, so listing them leaks nothing.
    constexpr std::size_t firstWord = 2;
    std::map<Word, std::size_t> vocabulary;
    std::vector<Features> features;
    for (const Example& example : data.examples) {
        auto words = splitWords(example.answer.empty() ? example.text : example.answer);
        Features& row = features.emplace_back();
        row.length = std::log1p(static_cast<double>(words.size()));
        std::sort(words.begin(), words.end());
        words.erase(std::unique(words.begin(), words.end()), words.end());
        for (const Word& word : words) {
            row.words.push_back(
                vocabulary.emplace(word, firstWord + vocabulary.size()).first->second);
        }
    }

    SparseLogistic model;
    for (const std::int64_t row : train) {
        model.add(features[row], data.examples[row].label);
    }
    const Vector weights = model.fit(firstWord + vocabulary.size());

    std::vector<float> margins;
    margins.reserve(features.size());
    for (const Features& row : features) {
        margins.push_back(static_cast<float>(row.dot(weights)));
    }
    return margins;
}

} // namespace headway
