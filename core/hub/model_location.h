#pragma once

#include "core/base/files.h"

#include <optional>
#include <string>

namespace headway {

/// The absolute folder that a model's name stands for, if the name is something on disk.
std::optional<Path> modelFolder(const std::string& name);

/// The model's folder, or what the cache holds of its main branch. Never asks the network. Throws
/// InputError as the other two do.
std::optional<Path> folderOnDisk(const std::string& name);

/// The repository that a hub name, or the address of its page, stands for. Throws InputError if the
/// name can only be a path.
std::string repositoryName(const std::string& name);

} // namespace headway
