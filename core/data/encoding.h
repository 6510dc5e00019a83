#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace headway {

/// A text file's content as UTF-8, with no byte-order mark and with \n for every line end. Reads
/// UTF-8, UTF-16, UTF-32 and, with a note, Windows-1252. Throws InputError for anything else.
std::string decodeText(std::string_view bytes, const std::string& source,
                       std::vector<std::string>& notes);

/// A form in which spellings that look alike are equal: one case, one width, one way to write
/// accents, and no invisible characters or surrounding space.
std::string folded(std::string_view text);

} // namespace headway
