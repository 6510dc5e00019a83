#include "sessions/model_labels.h"

#include <algorithm>
#include <filesystem>

namespace headway {

std::string shortModelName(const std::string& name) {
    const auto path = std::filesystem::path(name).lexically_normal();
    const auto own = path.has_filename() ? path : path.parent_path();
    // As in no-mlm/model, where the folder above tells it from the others.
    const bool isPlain = own.filename() == "model" && own.parent_path().has_filename() &&
                         own.parent_path().filename() != "..";
    return (isPlain ? own.parent_path() : own).filename().string();
}

std::string unusedLabel(const std::string& plain, const std::vector<std::string>& taken) {
    std::string label = plain;
    for (int twin = 2; std::ranges::count(taken, label) > 0; ++twin) {
        label = plain + " (" + std::to_string(twin) + ")";
    }
    return label;
}

} // namespace headway
