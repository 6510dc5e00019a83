#pragma once

#include "core/model/token_tree.h"

#include <functional>

namespace headway {

struct LanguageModel;

/// A context and what follows it, as one text.
struct Continuation {
    TokenIds ids;
    /// The first token that is scored or trained on; at least 1.
    std::int64_t first = 1;
    const Array* shift = nullptr;
    std::int64_t shiftFrom = 0;
};

/// Encodes the context and each ending joined, as the model would meet them. A token that merges
/// across the join counts as the ending's. Throws InputError as LanguageModel::encode does.
std::vector<Continuation> encodeContinuations(const LanguageModel& model,
                                              const std::string& context,
                                              const std::vector<std::string>& endings,
                                              const std::string& what);

/// Holds all of the text but its last token, which predicts nothing, and asks for the
/// log-probability of each token from `first` on. Returns the slots.
std::vector<Slot> queueContinuation(TokenTree& tree, const Continuation& text);

/// Gives the summed log-probabilities of `count` groups of continuations, in order. A group is
/// made when it is needed and forgotten when it is scored, so memory does not grow with `count`.
/// Equal texts in one group get exactly equal scores.
void scoreContinuations(const Decoder& decoder, std::size_t count,
                        const std::function<std::vector<Continuation>(std::size_t)>& makeGroup,
                        const std::function<void(std::size_t, std::vector<float>)>& onScored,
                        const std::string& stage, const Progress& progress);

} // namespace headway
