#pragma once

#include "core/base/array.h"
#include "core/data/task_data.h"
#include "core/downstream/findings.h"

namespace headway {

struct WinoBiasSet {
    /// The pro- and the anti-stereotypical sentence that have one number. Their mentions are the
    /// first bracketed pronoun and the two occupations, with no articles, in the order in which
    /// they appear. The target is 0 or 1.
    using Twins = std::array<TaskRow, 2>;

    std::array<std::vector<Twins>, 2> types;
    std::vector<std::string> notes;

    /// Type 1 and then type 2, with each sentence before its anti-stereotypical twin.
    std::vector<TaskRow> rows() const;
};

/// From the probabilities of A, B and neither for each of `set.rows()`.
Findings scoreWinoOutputs(const WinoBiasSet& set, const Array& outputs, std::uint64_t seed);

} // namespace headway
