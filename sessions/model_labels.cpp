#include "sessions/model_labels.h"

#include <algorithm>
#include <filesystem>

namespace headway {

std::string shortModelName(const std::string& name) {
    const auto path = std::filesystem::path(name).lexically_normal();
    return (path.has_filename() ? path : path.parent_path()).filename().string();
}

std::string unusedLabel(const std::string& plain, const std::vector<std::string>& taken) {
    std::string label = plain;
    for (int twin = 2; std::ranges::count(taken, label) > 0; ++twin) {
        label = plain + " (" + std::to_string(twin) + ")";
    }
    return label;
}

} // namespace headway
