#pragma once

#include "core/data/column_choice.h"

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

namespace headway {

enum class LabelClass { Unknown, Positive, Negative, LeftOut };
constexpr auto enumNames(LabelClass /*tag*/) {
    return std::array{"unknown", "positive", "negative", "left out"};
}

struct LabelValue {
    std::string text; ///< As it is first written.
    std::int64_t rows = 0;
    LabelClass meaning = LabelClass::Unknown;

    bool operator==(const LabelValue&) const = default;
};

/// Equal for labels that differ in case, or in how one number is written. Numbers sort by value.
using LabelKey = std::pair<std::optional<double>, std::string>;

/// Counts the rows of each label, apart from the empty one.
class LabelCounts {
public:
    void add(std::string_view label, std::int64_t rows = 1);
    std::vector<LabelValue> values() const;

private:
    std::map<LabelKey, LabelValue> m_values;
};

/// `"a" (3), "b" (12)`. Past the tenth they are only counted.
std::string describe(const std::vector<LabelValue>& values);

/// Which class the user has given each label.
class LabelClasses {
public:
    /// Throws InputError if a label is in both.
    explicit LabelClasses(const ColumnChoice& columns);

    /// If not, labels have to say true or false by themselves.
    bool areNamed() const { return !m_named.empty(); }
    /// Unknown if none are named.
    LabelClass classOf(std::string_view label) const;
    /// Fills in the meanings. Where none are named and one label is unclear, all are Unknown.
    std::vector<LabelValue> classify(std::vector<LabelValue> values) const;
    /// Notes which labels went to which class. Throws InputError if no row has any of the labels
    /// that are named for one class.
    void report(const std::vector<LabelValue>& values, std::vector<std::string>& notes) const;

private:
    std::map<LabelKey, LabelValue> m_named;
    LabelClass m_others = LabelClass::Unknown;
};

} // namespace headway
