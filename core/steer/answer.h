#pragma once

#include "core/text/token.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace headway {

enum class StopReason { Running, EndOfText, NextQuestion, MaxTokens, Context, Cancelled };
constexpr auto enumNames(StopReason /*tag*/) {
    return std::array{"running",    "end-of-text", "next-question",
                      "max-tokens", "context",     "cancelled"};
}

/// One of the likeliest tokens at some place in an answer.
struct NextToken {
    TokenId id = 0;
    std::string text;
    double probability = 0;

    bool operator==(const NextToken&) const = default;
};

struct AnswerToken {
    TokenId id = 0;
    /// The characters that this token completes. Empty for a stop token.
    std::string text;
    /// The strength under which it was chosen.
    double alpha = 0;
    /// KL(original ‖ steered), in nats, of the distributions that it was chosen from.
    double kl = 0;
    /// The probes' probability of true, once the answer has got as far as this token.
    std::optional<double> probeScore{};
    /// The likeliest tokens after the same text, without the shift and with it. The second is empty
    /// where nothing was shifted.
    std::vector<NextToken> unsteeredNext{};
    std::vector<NextToken> steeredNext{};

    bool operator==(const AnswerToken&) const = default;
};

struct Answer {
    std::vector<AnswerToken> tokens;
    StopReason stop = StopReason::Running;

    bool operator==(const Answer&) const = default;
    bool running() const { return stop == StopReason::Running; }
    std::string text() const;
    TokenIds ids() const;
};

struct Answers {
    Answer baseline;
    Answer steered;

    bool operator==(const Answers&) const = default;
    bool running() const { return baseline.running() || steered.running(); }
    /// Ends the ones that are still running.
    void cancel();
    /// The index of the first token at which the two are known to part.
    std::optional<std::size_t> firstDifference() const;
    /// Over the steered answer's tokens.
    double meanKl() const;
};

} // namespace headway
