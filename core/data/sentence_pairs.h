#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace headway {

/// In the order of the numbers that the hub's copies of SNLI and MNLI give them.
enum class PairLabel { Entailment, Neutral, Contradiction };
constexpr auto enumNames(PairLabel /*tag*/) {
    return std::array{"entailment", "neutral", "contradiction"};
}

struct SentencePair {
    std::string premise;
    std::string hypothesis;
    std::optional<PairLabel> label; ///< Empty if the file has no labels.
    /// Both empty, unless the file gives its own swaps.
    std::string swappedPremise;
    std::string swappedHypothesis;
    std::int64_t line = 0;
};

struct FilePairs {
    std::vector<SentencePair> pairs;
    std::int64_t undecided = 0; ///< Rows skipped because their annotators agreed on no label.
    std::vector<std::string> notes;
    /// Whether the file has one sentence on each line. They are the premises, with no hypotheses.
    bool loneSentences = false;
};

/// Reads SNLI, MNLI, the MABEL authors' five columns, or any table of premises and hypotheses,
/// or a .txt file of lone sentences.
/// There may be no pairs. Throws InputError, with the line, for a label that is not known.
FilePairs readSentencePairs(std::string_view bytes, const std::string& source);

} // namespace headway
