#pragma once

#include "core/base/progress.h"

#include <vector>

namespace headway {

/// A file need not hold every class that a model knows. If all of `labels` are among the model's,
/// this is `labels` and then the model's others; else it is `labels`.
std::vector<std::string> withOtherClasses(std::vector<std::string> labels,
                                          const std::vector<std::string>& models);

/// For each of the `wanted` labels, the model's output that stands for it; {0} for regression,
/// where there are no labels. The rules are those of Classifier::forTask.
std::vector<std::int64_t> matchLabels(const std::string& model,
                                      const std::vector<std::string>& configured,
                                      const std::vector<std::string>& own,
                                      const std::vector<std::string>& wanted,
                                      const Progress& progress);

} // namespace headway
