#pragma once

#include "core/base/error.h"
#include "core/hub/model_files.h"

// What people take for a model and Headway cannot load, each refused by its name.

namespace headway {

/// The model's config.json, for loading it. Throws InputError for a model in another format.
Path fetchConfig(const ModelFiles& files, const Progress& progress);

/// Throws InputError if the folder has no weights to load, and shows what it has instead.
void refuseOtherFormats(const Path& folder, const std::string& model);
/// Throws InputError if a repository that lacks a model's files is named as those of GGUF are.
void refuseIfNamedGguf(const std::string& repository);
/// Throws InputError if the file only stands for one that Git LFS has not fetched.
void refuseLfsPointer(const Path& file);

inline constexpr const char* adapterConfigFile = "adapter_config.json";
InputError adapterRefusal(const std::string& model);
InputError ggufRefusal(const std::string& model);

} // namespace headway
