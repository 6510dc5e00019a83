#include "core/hub/hub_names.h"

#include "core/base/files.h"

#include <algorithm>

namespace headway {
namespace {

bool isWordCharacter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

bool isNamePart(std::string_view part) {
    constexpr std::size_t longest = 96;
    return !part.empty() && part.size() <= longest && isWordCharacter(part.front()) &&
           isWordCharacter(part.back()) && part.find("--") == std::string_view::npos &&
           part.find("..") == std::string_view::npos &&
           std::all_of(part.begin(), part.end(),
                       [](char c) { return isWordCharacter(c) || c == '-' || c == '.'; });
}

} // namespace

bool isHubName(std::string_view name) {
    const auto slash = name.find('/');
    return isNamePart(name.substr(0, slash)) &&
           (slash == std::string_view::npos || isNamePart(name.substr(slash + 1)));
}

bool staysInside(std::string_view path) {
    const Path parts(path);
    return !parts.empty() && parts.is_relative() && path.find('\0') == std::string_view::npos &&
           std::none_of(parts.begin(), parts.end(), [](const Path& part) {
               return part.empty() || part == "." || part == "..";
           });
}

} // namespace headway
