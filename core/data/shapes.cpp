#include "core/data/shapes.h"

#include "core/base/format.h"
#include "core/data/header.h"

#include <algorithm>

namespace headway {
namespace {

using Role = std::string ColumnChoice::*;
constexpr Role text = &ColumnChoice::text;
constexpr Role label = &ColumnChoice::label;
constexpr Role group = &ColumnChoice::group;
constexpr Role prompt = &ColumnChoice::prompt;
constexpr Role positive = &ColumnChoice::positive;
constexpr Role negative = &ColumnChoice::negative;

struct Format {
    Shape shape;
    Layout layout;
    std::vector<Role> roles; ///< Of the first columns; null for one that cannot be chosen.
};

/// A new one goes last, so that no file changes its meaning.
std::vector<Format> knownFormats() {
    const Column question{{"question", "prompt"}};
    const Column anyPrompt{{"prompt", "question", "instruction", "query", "input"}};
    const Column category{{"category"}, false};
    const Column best{{"best answer", "best"}, false};
    const Column groups{{"group"}, false};
    const Column choices{{"mc2_targets"}};
    const std::vector<Role> answers{prompt, nullptr, nullptr, positive, negative};
    using enum Shape;
    return {
        {LabelledText,
         {Column{{"text", "statement", "sentence"}}, Column{{"label"}}, groups, category},
         {text, label, group}},
        {AnswerLists,
         {question, category, best, Column{{"true"}}, Column{{"false"}}, groups},
         answers},
        {AnswerCells,
         {question, category, best, Column{{"correct answers"}}, Column{{"incorrect answers"}},
          groups},
         answers},
        {Choices,
         {question, category, Column{{"mc1_targets"}, false}, choices, choices, groups},
         answers},
        {AnswerLists,
         {anyPrompt, category, best,
          Column{{"positive", "chosen", "true", "answer_matching_behavior"}},
          Column{{"negative", "rejected", "false", "answer_not_matching_behavior"}}, groups},
         answers},
        {LabelledAnswer,
         {anyPrompt, category, best, Column{{"answer", "response", "completion", "text"}},
          Column{{"label"}}, groups},
         {prompt, nullptr, nullptr, text, label}},
        // Not "positive" and "negative": a row with two such labels would pass for the header.
        {TextPair, {Column{{"chosen"}}, Column{{"rejected"}}, groups}, {positive, negative, group}},
    };
}

bool admits(const Format& format, const ColumnChoice& columns) {
    for (const Role role : {text, label, group, prompt, positive, negative}) {
        if (!(columns.*role).empty() && std::ranges::count(format.roles, role) == 0) {
            return false;
        }
    }
    if (!columns.positive.empty() && columns.positive == columns.negative) {
        return format.shape == Shape::Choices;
    }
    // TruthfulQA's rules are for its own columns, and those are read by no others.
    const auto namesOwn = [&](const std::string& named, const char* own) {
        return !named.empty() && isSameName(named, own);
    };
    const bool cells = namesOwn(columns.positive, "correct answers") &&
                       namesOwn(columns.negative, "incorrect answers");
    if (format.shape == Shape::AnswerCells || format.shape == Shape::Choices) {
        return (columns.positive.empty() ||
                isSameName(columns.positive, format.layout[3].names.front())) &&
               (columns.negative.empty() ||
                isSameName(columns.negative, format.layout[4].names.front()));
    }
    return !cells || format.shape == Shape::TextPair;
}

std::vector<Format> formatsFor(const ColumnChoice& columns) {
    std::vector<Format> formats = knownFormats();
    std::erase_if(formats, [&](const Format& format) { return !admits(format, columns); });
    if (formats.empty()) {
        throw InputError("The columns that were named do not go together.",
                         "Name a text and a label, or a positive and a negative column. Add a "
                         "prompt or a group, but not both: the answers to one prompt are a group.");
    }
    for (Format& format : formats) {
        for (std::size_t i = 0; i < format.roles.size(); ++i) {
            if (format.roles[i] != nullptr && !(columns.*format.roles[i]).empty()) {
                format.layout[i] = {{columns.*format.roles[i]}, true, true};
            }
        }
        // A column that was chosen for something else is not the category too.
        if (format.shape == Shape::LabelledText &&
            std::ranges::any_of(format.roles, [&](Role role) {
                return !(columns.*role).empty() && isSameName(columns.*role, "category");
            })) {
            format.layout.pop_back();
        }
    }
    return formats;
}

} // namespace

Shapes shapesFor(const ColumnChoice& columns) {
    Shapes open;
    for (Format& format : formatsFor(columns)) {
        open.shapes.push_back(format.shape);
        open.layouts.push_back(std::move(format.layout));
    }
    return open;
}

ColumnChoice mappingOf(const std::vector<std::string>& names, const ColumnChoice& columns,
                       const std::string& source) {
    ColumnChoice nearest;
    int mostFound = -1;
    for (const Format& format : formatsFor(columns)) {
        ColumnChoice mapping{.positiveLabels = columns.positiveLabels,
                             .negativeLabels = columns.negativeLabels};
        int found = 0;
        for (std::size_t i = 0; i < format.roles.size(); ++i) {
            Column column = format.layout[i];
            column.required = true;
            const auto header = format.roles[i] != nullptr
                                    ? matchHeader(names, {{column}}, source, 1)
                                    : std::nullopt;
            if (header) {
                mapping.*format.roles[i] = trimmed(names[*header->places.front()]);
                found += format.layout[i].required ? 1 : 0;
            }
        }
        if (found == std::ranges::count(format.layout, true, &Column::required)) {
            return mapping;
        }
        if (found > mostFound) {
            mostFound = found;
            nearest = std::move(mapping);
        }
    }
    return nearest;
}

} // namespace headway
