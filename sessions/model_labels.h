#pragma once

#include <string>
#include <vector>

// What models that stand side by side are called.

namespace headway {

/// The last part of a hub name or of a folder's path.
std::string shortModelName(const std::string& name);
/// The first of "x", "x (2)", "x (3)"… that is not taken.
std::string unusedLabel(const std::string& plain, const std::vector<std::string>& taken);

} // namespace headway
