#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"

#include <string_view>

namespace headway {

/// 40 lower-case hex digits: a commit, or the hash of a file in git.
bool isGitHash(std::string_view text);
/// 64 lower-case hex digits.
bool isSha256(std::string_view text);

/// Whether the file has this SHA-256 or git blob SHA-1. The checksum's length tells which it is.
bool hasChecksum(const Path& file, std::string_view checksum, const Progress& progress,
                 const std::string& stage);

} // namespace headway
