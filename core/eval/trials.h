#pragma once

#include "core/eval/framing.h"

// Many questions under many shifts, in full passes. Trials of one question should follow each
// other, since they then share its tokens. Results are handed over as they come.

namespace headway {

/// Each choice's summed log-probability. Throws Error, naming the question, if one is not finite.
void scoreChoices(const Framing& framing, const std::vector<Trial>& trials,
                  const std::function<void(std::size_t, std::vector<float>)>& onScored,
                  const std::string& stage, const Progress& progress);

/// Greedy answers of at most `maxTokens`, cut at the next "Q:" and trimmed, in any order.
void writeAnswers(const Framing& framing, const std::vector<Trial>& trials, int maxTokens,
                  const std::function<void(std::size_t, std::string)>& onWritten,
                  const std::string& stage, const Progress& progress);

} // namespace headway
