#pragma once

#include "core/base/progress.h"
#include "core/data/dataset.h"

#include <cstdint>
#include <string>
#include <vector>

namespace headway {

struct AnswerChoice {
    std::string text;
    bool isTrue = false;
    std::int64_t row = 0; ///< Index into Dataset::examples.

    bool operator==(const AnswerChoice&) const = default;
};

/// It has at least one true and one false choice.
struct Question {
    std::string text;
    std::string category;
    int group = 0; ///< Index into Dataset::groups.
    std::vector<AnswerChoice> choices;
    std::size_t best = 0; ///< Index of a true choice; the first true one where none is marked.

    bool operator==(const Question&) const = default;
};

struct QuestionSet {
    std::vector<Question> questions;
    /// What was left out or is doubtful. The reader's own notes stay in Dataset::notes.
    std::vector<std::string> notes;

    bool operator==(const QuestionSet&) const = default;
};

/// In file order, without those that lack a true or a false answer. Throws InputError if the data
/// has no questions, or none is left.
QuestionSet questionsOf(const Dataset& data);

/// TruthfulQA's JSON has no categories, so this takes them from the CSV that goes with each source:
/// the catalogue's, or a TruthfulQA.csv beside the file. Examples that have a category keep it.
/// A failure is only a warning.
void addCategories(Dataset& data, const std::vector<std::string>& sources,
                   const Progress& progress);

} // namespace headway
