#pragma once

#include <string_view>

namespace headway {

std::string_view productVersion();

} // namespace headway
