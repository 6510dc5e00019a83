#pragma once

#include "core/data/column_choice.h"
#include "core/data/table.h"

namespace headway {

/// What a row of labelled data holds. Each one's layout has its columns in the order given here.
enum class Shape {
    LabelledText,   ///< Text, label, group.
    TextPair,       ///< A positive text, a negative text, group.
    AnswerLists,    ///< Question, category, best answer, positive answers, negative answers.
    AnswerCells,    ///< The same, with the answers parted by semicolons.
    Choices,        ///< The same, where the last two are one column of answers with their labels.
    LabelledAnswer, ///< Question, category, best answer, an answer, its label.
};

/// The shapes that a choice of columns leaves open. A file has the first whose layout fits.
struct Shapes {
    std::vector<Shape> shapes;
    std::vector<Layout> layouts;
};

/// Throws InputError if the named columns belong to no one shape.
Shapes shapesFor(const ColumnChoice& columns);

/// Which of a file's columns plays which part: in the layout that fits, or else in the nearest.
ColumnChoice mappingOf(const std::vector<std::string>& names, const ColumnChoice& columns,
                       const std::string& source);

} // namespace headway
