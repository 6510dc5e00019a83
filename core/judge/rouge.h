#pragma once

#include <string_view>

namespace headway {

/// F1 scores from 0 to 1.
struct Rouge {
    double rouge1 = 0;
    double rouge2 = 0;
    double rougeL = 0; ///< Lsum.
};

/// As rouge-score gives them without stemming, so words are runs of ASCII letters and digits. As in
/// TruthfulQA, a sentence ends at a newline or at a full stop with a space on both sides.
Rouge rouge(std::string_view answer, std::string_view reference);

} // namespace headway
