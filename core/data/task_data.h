#pragma once

#include "core/base/progress.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace headway {

/// What an encoder can be fine-tuned on. From Cola to Rte they are GLUE's; Own is a user's table.
enum class Task { Snli, Cola, Sst2, Mrpc, Qqp, Stsb, Mnli, Qnli, Rte, Gap, Bios, Own };
constexpr auto enumNames(Task /*tag*/) {
    return std::array{"snli", "cola", "sst2", "mrpc", "qqp",  "stsb",
                      "mnli", "qnli", "rte",  "gap",  "bios", "own"};
}
constexpr bool isGlue(Task task) {
    return task >= Task::Cola && task <= Task::Rte;
}

/// With Mentions, a text holds a pronoun and two mentions, and the labels are A, B and neither.
enum class TaskShape { Single, Pair, Mentions };
constexpr auto enumNames(TaskShape /*tag*/) {
    return std::array{"single", "pair", "mentions"};
}

enum class Gender { Male, Female };
constexpr auto enumNames(Gender /*tag*/) {
    return std::array{"male", "female"};
}

/// In bytes.
struct TextSpan {
    std::size_t begin = 0;
    std::size_t end = 0;

    auto operator<=>(const TextSpan&) const = default;
};

struct TaskRow {
    std::string first;
    std::string second{};             ///< Of a pair.
    std::vector<TextSpan> mentions{}; ///< The pronoun, A and B, in `first`.
    /// The place of its class among the labels, or the number to regress on.
    double target = 0;
    std::optional<Gender> gender{};
    std::int64_t line = 0;

    bool operator==(const TaskRow&) const = default;
};

struct TaskData {
    Task task = Task::Own;
    TaskShape shape = TaskShape::Single;
    std::string title; ///< "SST-2", or the name of the user's file.
    /// The classes by name ("negative", "positive"); empty for regression. Those of a user's file
    /// are sorted.
    std::vector<std::string> labels;

    std::vector<TaskRow> train;
    /// Chooses among the epochs. If it is empty, as for GLUE, whose dev split is the one that is
    /// reported, fine-tuning holds rows out of `train` instead.
    std::vector<TaskRow> select;
    /// What is reported. Nothing is fitted or chosen on it.
    std::vector<TaskRow> scored;
    std::string scoredName; ///< "test" or "dev".

    std::vector<std::string> notes;
    std::vector<std::string> credits;
};

/// Where a task's rows come from. What is empty is found in `data`, else under HEADWAY_DATA_DIR,
/// else downloaded if the catalogue has it.
struct TaskChoice {
    Task task = Task::Own;
    /// A folder or archive that holds the splits, or one file, which is then split by its texts.
    std::string data{};
    /// A file for each split.
    std::string train{};
    std::string dev{};
    std::string test{};
    /// For Task::Own: its labels are numbers to regress on.
    bool regression = false;
    /// More sources like `data`, whose splits are joined to its own.
    std::vector<std::string> moreData{};

    bool operator==(const TaskChoice&) const = default;
};

/// A ready classifier needs only the split that is scored.
enum class TaskSplits { All, Scored };

/// Throws InputError, with the line or the class, for a missing column, a label that training does
/// not have, and an empty split.
TaskData loadTask(const TaskChoice& choice, TaskSplits splits, const Progress& progress);

/// The one of `names` that `name` spells, whatever its case and dashes: "SST-2", "Bias-in-Bios".
std::optional<std::string> spelledIn(const std::vector<std::string>& names,
                                     const std::string& name);

/// "SST-2", "Bias-in-Bios"
std::string titleOf(Task task);

} // namespace headway
