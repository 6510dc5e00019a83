#pragma once

#include "core/data/task_data.h"

#include <vector>

namespace headway {

/// A user's file need not hold every class that a model knows: its labels, and then the model's
/// others. If the model knows none of them, they stay as they are; if only some, InputError names
/// the first scored row with another.
std::vector<std::string> withOtherClasses(const TaskData& data,
                                          const std::vector<std::string>& models);

/// For each of the `wanted` labels, the model's output that stands for it; {0} for regression,
/// where there are no labels. The rules are those of Classifier::forTask.
std::vector<std::int64_t> matchLabels(const std::string& model,
                                      const std::vector<std::string>& configured,
                                      const std::vector<std::string>& own,
                                      const std::vector<std::string>& wanted,
                                      const Progress& progress);

} // namespace headway
