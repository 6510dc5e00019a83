#pragma once

#include "core/base/files.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace headway {

inline constexpr const char* singleWeightFile = "model.safetensors";
inline constexpr const char* weightIndexFile = "model.safetensors.index.json";

/// The files that an index names, sorted, each once. Throws InputError if the index is malformed.
std::vector<std::string> shardsIn(const Path& index);

/// The size of the weights in a folder, if all of them are there.
std::optional<std::int64_t> weightBytesIn(const Path& folder);

} // namespace headway
