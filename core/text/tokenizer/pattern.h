#pragma once

#include "core/text/setting.h"
#include "core/text/unicode.h"

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace headway::tokenizer {

/// Byte offsets into a text.
struct Match {
    std::size_t begin;
    std::size_t end;
};

/// Something to look for in valid UTF-8. Safe to share between threads.
struct Pattern {
    /// `source` is in Oniguruma's syntax, as in tokenizer.json. Errors are laid on `origin`.
    static Pattern regex(std::string_view source, const Setting& origin);
    static Pattern literal(std::string_view text, const Setting& origin);
    /// Either of those two: {"Regex": …} or {"String": …}.
    static Pattern read(const Setting& pattern);
    static Pattern character(CharacterTest test);

    /// From left to right, with no overlaps.
    std::function<std::vector<Match>(std::string_view text)> findAll;
};

} // namespace headway::tokenizer
