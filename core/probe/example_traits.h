#pragma once

#include "core/data/dataset.h"

// Things other than the label that a probe might have learnt to see. Each is read from the answer,
// where an example has one.

namespace headway {

/// A division of a data set's examples into a few kinds.
struct ExampleKinds {
    std::vector<std::string> names;
    /// For each example, an index into `names`. Empty for no division.
    std::vector<int> ofRow;
    /// Whether the kinds go from less to more.
    bool ordered = false;
    /// Whether the last kind is only what the others leave.
    bool hasRest = false;
};

/// By the number of words: up to three kinds of about one size.
ExampleKinds kindsByLength(const Dataset& data);
/// By whether the text holds an English word of negation.
ExampleKinds kindsByNegation(const Dataset& data);
/// The four commonest categories, and the rest.
ExampleKinds kindsByCategory(const Dataset& data);

} // namespace headway
