#pragma once

#include "core/data/task_data.h"
#include "core/model/encoder_model.h"

namespace headway {

struct TokenSpan {
    std::int64_t begin = 0;
    std::int64_t end = 0;

    auto operator<=>(const TokenSpan&) const = default;
};

/// A row as the encoder reads it.
struct TaskExample {
    TokenIds ids;
    /// Where the tokens of type 1 start; the end, if there are none.
    std::int64_t secondStart = 0;
    /// What the head reads, each as the mean of its final states: the first token, and then any
    /// mentions.
    std::vector<TokenSpan> spans{{0, 1}};
    bool cut = false;

    auto operator<=>(const TaskExample&) const = default;
};

/// A pair is cut as transformers' "longest_first" cuts it. A text with mentions keeps a window
/// around them, which passes `maxTokens` if they lie further apart; InputError if it would pass the
/// model's context.
std::vector<TaskExample> encodeRows(const EncoderModel& model, std::span<const TaskRow> rows,
                                    TaskShape shape, int maxTokens, const Progress& progress);

std::int64_t countCut(const std::vector<TaskExample>& examples);

} // namespace headway
