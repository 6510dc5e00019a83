#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace headway {

/// Delimited text, cut into records and fields with no regard to what they mean.
struct SplitText {
    struct Record {
        std::int64_t line = 0;
        std::vector<std::string> fields;
    };

    std::vector<Record> records;
    /// The first line on which a field starts with a quote but is not quoted as RFC 4180 says.
    /// Such a field is taken as it stands, up to the next delimiter.
    std::optional<std::int64_t> firstOddQuote;
    /// The first such line where that is unlikely to be what the writer meant.
    std::optional<std::int64_t> firstBrokenQuote;
};

enum class Quoting { Standard, None };

/// Lines end in \n. A space after every delimiter, as some people type them, is no part of a field.
SplitText splitFields(std::string_view text, char delimiter, Quoting quoting,
                      std::int64_t firstLine);

} // namespace headway
