#pragma once

#include "core/data/fields.h"

namespace headway {

/// Those in the start of a long text, without the blank ones. Nothing is refused.
std::vector<SplitText::Record> firstRecords(std::string_view text, char delimiter,
                                            std::int64_t firstLine);

struct GuessedHeader {
    char delimiter = ',';
    /// The header, and then the first rows. Empty if the text is blank.
    std::vector<SplitText::Record> records;
};

/// For delimited text whose columns have unknown names. The guess is only ever shown: data is read
/// by a header that has the names that were asked for.
GuessedHeader guessHeader(std::string_view text);

} // namespace headway
