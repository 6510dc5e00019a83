#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

namespace headway {

using Path = std::filesystem::path;

/// The whole file. Throws InputError if it is missing, unreadable or a folder.
std::string readFile(const Path& file);

/// Has `write` fill a temporary file beside `file`, then renames it into place, so that a failure
/// leaves neither half a file nor a damaged older one. Missing folders are created.
void replaceFile(const Path& file, const std::function<void(const Path& temporary)>& write);
void streamToFile(const Path& file, const std::function<void(std::ostream&)>& write);
void writeFile(const Path& file, std::string_view content);

/// The variable's value, unless it is unset or empty.
std::optional<std::string> environment(const char* name);
/// $XDG_CACHE_HOME, else ~/.cache.
Path userCacheFolder();

} // namespace headway
