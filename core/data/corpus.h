#pragma once

#include "core/base/progress.h"

#include <string>
#include <vector>

namespace headway {

inline constexpr const char* defaultCorpus = "general";

/// General text, in the order of its files.
struct Corpus {
    std::string title;                  ///< The catalogue's title, or the file's name.
    std::string credit;                 ///< Who wrote it, and its licence. Empty for a user's file.
    std::vector<std::string> documents; ///< At least one. Each is trimmed, and none is empty.
    std::vector<std::string> notes;     ///< What was left out or joined while reading.

    bool operator==(const Corpus&) const = default;
};

/// The source is a catalogue name, a plain text file, a table with a text column, or a folder of
/// such files. Throws InputError if it has no text.
Corpus loadCorpus(const std::string& source, const Progress& progress);

} // namespace headway
