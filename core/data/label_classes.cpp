#include "core/data/label_classes.h"

#include "core/base/format.h"
#include "core/base/names.h"
#include "core/data/encoding.h"
#include "core/data/labels.h"
#include "core/data/messages.h"
#include "core/data/task_formats.h"

#include <algorithm>
#include <set>

namespace headway {
namespace {

LabelKey keyOf(std::string_view label) {
    const std::string word = folded(label);
    // Not the other spellings of a truth value: "T", "N" and "positive" also name classes.
    const bool yes = word == "true" || word == "yes";
    if (yes || word == "false" || word == "no") {
        return {yes ? 1.0 : 0.0, ""};
    }
    const std::optional<double> number = numberIn(label);
    return {number, number ? "" : word};
}

} // namespace

void LabelCounts::add(std::string_view label, std::int64_t rows) {
    if (!trimmed(label).empty()) {
        m_values.try_emplace(keyOf(label), LabelValue{std::string(trimmed(label))})
            .first->second.rows += rows;
    }
}

std::vector<LabelValue> LabelCounts::values() const {
    std::vector<LabelValue> all(m_values.size());
    std::ranges::transform(m_values, all.begin(), [](const auto& entry) { return entry.second; });
    return all;
}

std::string describe(const std::vector<LabelValue>& values) {
    std::vector<std::string> parts(std::min<std::size_t>(values.size(), 10));
    for (std::size_t i = 0; i < parts.size(); ++i) {
        parts[i] = concat(excerpt(values[i].text), " (", values[i].rows, ")");
    }
    const std::size_t more = values.size() - parts.size();
    return join(parts, ", ") + (more > 0 ? concat(" and ", more, " more") : "");
}

LabelClasses::LabelClasses(const ColumnChoice& columns) {
    using enum LabelClass;
    for (const LabelClass meaning : {Positive, Negative}) {
        for (const std::string& label :
             meaning == Positive ? columns.positiveLabels : columns.negativeLabels) {
            if (m_named.try_emplace(keyOf(label), LabelValue{label, 0, meaning})
                    .first->second.meaning != meaning) {
                throw InputError(concat("The label ", excerpt(label),
                                        " is named as both positive and negative."),
                                 "Name it once.");
            }
        }
    }
    if (areNamed()) {
        m_others = columns.negativeLabels.empty()
                       ? Negative
                       : (columns.positiveLabels.empty() ? Positive : LeftOut);
    }
}

LabelClass LabelClasses::classOf(std::string_view label) const {
    if (const auto named = m_named.find(keyOf(label)); named != m_named.end()) {
        return named->second.meaning;
    }
    return isMissingLabel(label) ? LabelClass::LeftOut : m_others;
}

std::vector<LabelValue> LabelClasses::classify(std::vector<LabelValue> values) const {
    for (LabelValue& value : values) {
        value.meaning = classOf(value.text);
    }
    try {
        LabelReader reader("");
        std::vector<LabelValue> read = values;
        for (LabelValue& value : read) {
            if (value.meaning == LabelClass::Unknown) {
                value.meaning =
                    reader.read(value.text, 0) == 1 ? LabelClass::Positive : LabelClass::Negative;
            }
        }
        return read;
    } catch (const InputError&) {
        return values;
    }
}

void LabelClasses::report(const std::vector<LabelValue>& values,
                          std::vector<std::string>& notes) const {
    if (!areNamed()) {
        return;
    }
    std::set<LabelKey> present;
    std::map<LabelClass, std::vector<LabelValue>> byClass;
    for (const LabelValue& value : values) {
        present.insert(keyOf(value.text));
        byClass[classOf(value.text)].push_back(value);
    }
    std::vector<std::string> absent;
    for (const auto& [key, named] : m_named) {
        if (!byClass.contains(named.meaning)) {
            throw InputError(concat("No row has the ", nameOf(named.meaning), " label ",
                                    excerpt(named.text), ". ",
                                    values.empty()
                                        ? "The data has no column of labels."
                                        : concat("The labels are ", describe(values), ".")),
                             values.empty() ? "Name no labels, or name their column too."
                                            : "Choose among those.");
        }
        if (!present.contains(key)) {
            absent.push_back(named.text);
        }
    }
    for (const auto& [meaning, labels] : byClass) {
        notes.push_back(concat("Labels that are ", nameOf(meaning), ": ", describe(labels), "."));
    }
    noteByName("Labels that were named, and that no row has", absent, notes);
}

} // namespace headway
