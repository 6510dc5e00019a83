#pragma once

#include "core/data/task_data.h"

#include <map>
#include <set>
#include <string_view>

namespace headway {

/// The classes of a published task, in the order of the hub's numbers. Empty for regression, and
/// where the files decide them.
std::vector<std::string> publishedLabels(Task task);

/// A row whose class is still a name.
struct LabelledRow {
    TaskRow row;
    std::string label; ///< Empty for regression.
};

struct TaskFile {
    std::string source;
    TaskShape shape = TaskShape::Single;
    std::vector<LabelledRow> rows{};
    std::vector<std::string> notes{};
};

/// One split in any of the task's layouts. Rows with no text or no label are left out, with a note.
/// Throws InputError, with the line, for all else that is wrong, and if no row is left.
TaskFile readTaskFile(std::string_view bytes, const std::string& source, Task task,
                      bool regression);

/// One spelling of a class's name: "1.0" is "1".
std::string tidyLabel(std::string_view cell);
/// Sorted, with numbers as numbers. Names that differ only in case are one class.
std::vector<std::string> classesAmong(const std::set<std::string>& spellings);

class ClassPlaces {
public:
    explicit ClassPlaces(const std::vector<std::string>& labels);
    /// As TaskRow::target has it, whatever the case of the name.
    std::optional<double> of(const std::string& label) const;

private:
    std::map<std::string, double> m_places;
};

inline std::string_view textAt(const TaskRow& row, TextSpan span) {
    return std::string_view(row.first).substr(span.begin, span.end - span.begin);
}

std::optional<double> numberIn(std::string_view cell);
/// From m or f, male or female, or the 0 (male) or 1 of the hub's Bias-in-Bios. Throws InputError.
Gender readGender(std::string_view cell, const std::string& source, std::int64_t line);
inline constexpr const char* numberedGendersNote = "Genders are read as 0 male and 1 female.";
/// Of he, her, himself and the like, in any case.
std::optional<Gender> genderOfPronoun(std::string_view word);

} // namespace headway
