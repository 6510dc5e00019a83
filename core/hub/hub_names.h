#pragma once

#include <string_view>

namespace headway {

// Names from users and servers become paths in the cache, so each is checked first.

/// "name" or "owner/name", by the hub's rules.
bool isHubName(std::string_view name);
/// A relative path that stays inside the folder that it is joined to.
bool staysInside(std::string_view path);

} // namespace headway
