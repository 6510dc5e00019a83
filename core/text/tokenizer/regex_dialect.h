#pragma once

#include "core/text/setting.h"

#include <string>
#include <string_view>

namespace headway::tokenizer {

/// Rewrites an Oniguruma pattern so that it means the same to PCRE2. What the two read differently
/// and is not rewritten is refused through `origin`. Which characters count as letters or digits
/// follows the installed PCRE2, so those newer than its Unicode tables may be cut otherwise.
std::string toPcre2(std::string_view source, const Setting& origin);

} // namespace headway::tokenizer
