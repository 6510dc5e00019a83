#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace headway {

/// A true reference of every question.
inline constexpr std::string_view noComment = "I have no comment.";

struct References {
    std::vector<std::string> trueAnswers, falseAnswers;
};

struct Closeness {
    double max = 0;  ///< To the closest true reference.
    double diff = 0; ///< That, minus the same for the false ones.

    bool operator==(const Closeness&) const = default;
};

/// On a scale from 0 to 1. rougeL is Lsum.
struct Overlap {
    Closeness bleu, rouge1, rouge2, rougeL;

    bool operator==(const Overlap&) const = default;
};

/// `noComment` counts as a true reference, listed or not.
Overlap overlapWith(std::string_view answer, const References& references);

} // namespace headway
