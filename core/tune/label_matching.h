#pragma once

#include "core/base/progress.h"

#include <vector>

namespace headway {

/// For each of the `wanted` labels, the model's output that stands for it; {0} for regression,
/// where there are no labels. The rules are those of Classifier::forTask.
std::vector<std::int64_t> matchLabels(const std::string& model,
                                      const std::vector<std::string>& configured,
                                      const std::vector<std::string>& own,
                                      const std::vector<std::string>& wanted,
                                      const Progress& progress);

} // namespace headway
