#pragma once

#include "core/data/archive.h"
#include "core/data/task_data.h"

namespace headway {

/// The files of each split. A split that is not there, or not needed, has none.
struct SplitFiles {
    std::vector<PackedFile> train;
    std::vector<PackedFile> select;
    std::vector<PackedFile> scored;
    std::string scoredName;
};

/// Finds and reads them as TaskChoice says. With none to score, `train` is to be split. Throws
/// InputError if a needed split is missing, or if several files could be it.
SplitFiles findSplitFiles(const TaskChoice& choice, TaskSplits splits, const Progress& progress);

/// Whether the folder has any split of the task, usable or not.
bool holdsTask(const std::string& folder, Task task);

/// The lines of the catalogue's entry, trimmed and with the empty ones kept. If `folder` is not
/// empty, they are those of the file of the same name in or under it.
std::vector<std::string> readPublishedLines(const std::string& entry, const std::string& folder,
                                            const Progress& progress);

} // namespace headway
