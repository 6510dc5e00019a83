#pragma once

#include "core/base/files.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace headway {

inline constexpr const char* singleWeightFile = "model.safetensors";
inline constexpr const char* weightIndexFile = "model.safetensors.index.json";
/// Whole weights and indexes of shards, the most wanted first.
inline constexpr std::array weightEntryFiles{singleWeightFile, weightIndexFile, "pytorch_model.bin",
                                             "pytorch_model.bin.index.json"};

/// The first of weightEntryFiles that the folder has.
std::optional<Path> weightEntryIn(const Path& folder);
/// The entry's own name, or the shards that it names if it is an index.
std::vector<std::string> weightFilesOf(const Path& entry);

/// The files that an index names, sorted, each once. Throws InputError if the index is malformed.
std::vector<std::string> shardsIn(const Path& index);

/// The size of the weights in a folder, if all of them are there.
std::optional<std::int64_t> weightBytesIn(const Path& folder);

} // namespace headway
