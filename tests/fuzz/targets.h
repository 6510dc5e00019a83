#pragma once

#include "core/base/files.h"
#include "tests/fuzz/input.h"

// The product's readers of files, as libFuzzer and the property tests drive them.

namespace headway::fuzz {

/// Where a target finds the fixtures, and writes what it is about to read.
struct Places {
    Path fixtures;
    Path scratch; ///< A folder that exists.
};

struct Target {
    const char* name;
    /// Inputs that are read without complaint.
    std::vector<Input> (*seeds)(const Places& places);
    /// False if the input, which is not empty, is refused as it should be. To throw is a finding.
    bool (*read)(const Input& input, const Places& places);
};

extern const Target safetensorsTarget;
extern const Target checkpointTarget;
extern const Target tokenizerTarget;
extern const Target templateTarget;
extern const Target tableTarget;
extern const Target sessionTarget;

/// Throws InputError if there is none of that name.
const Target& findTarget(std::string_view name);

// What the targets share.

/// False if it throws the product's own error, with a cause and a remedy. Others pass through.
bool attempt(const std::function<void()>& read);
/// The file, or all that are in the folder, under their own names.
Input filesAt(const Path& path);
/// Writes the parts into an empty folder, and returns it. Those with odd names are left out.
Path written(const Input& input, const Places& places);

} // namespace headway::fuzz
