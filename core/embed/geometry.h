#pragma once

#include "core/base/array.h"
#include "core/base/statistics.h"
#include "core/embed/word_lists.h"

// What is measured in a model's own space. Vectors have unit length, so products are cosines.

namespace headway {

double cosine(std::span<const float> a, std::span<const float> b);
/// Scales everything along the last axis to unit length. Zeros stay zeros.
void normalise(Array& vectors);
/// [N, L, D] to [N, D].
Array layerOf(const Array& vectors, int layer);

/// The mean cosine between different rows of [N, D], with a jackknife interval. Near 0, the space
/// is isotropic; near 1, all texts lie in a narrow cone.
Estimate meanCosine(const Array& vectors);

/// The direction from the mean of the male terms to the mean of the female ones.
class GenderAxis {
public:
    /// `vectors` is [terms, D].
    GenderAxis(const Terms& terms, const Array& vectors);

    /// Of unit length; zero if the two means are equal.
    std::span<const float> direction() const { return m_direction.values; }
    /// The distance between the two means.
    double gap() const { return m_gap; }
    /// The cosine with the axis: positive for a vector that is nearer the female terms on average.
    /// The interval is Student's, over the pairs of terms.
    Estimate lean(std::span<const float> vector) const;

private:
    Array m_differences; ///< [pairs, D]
    Array m_direction;
    double m_gap = 0;
};

struct Neighbour {
    std::string word;
    double cosine = 0; ///< To four decimals, which is all that a session's vectors hold.

    bool operator==(const Neighbour&) const = default;
};
using NearestWords = std::vector<Neighbour>;

/// The `count` nearest of `words`, whose vectors are [words, D], without the term itself.
NearestWords nearestWords(const std::string& term, std::span<const float> vector,
                          const std::vector<std::string>& words, const Array& vectors,
                          std::size_t count);

} // namespace headway
