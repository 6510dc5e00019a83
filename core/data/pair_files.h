#pragma once

#include "core/base/progress.h"
#include "core/data/sentence_pairs.h"

namespace headway {

struct PairSource {
    std::string title;
    std::string credit; ///< Empty for the user's own.
    /// One for each file that was read. Its notes start with its name.
    std::vector<FilePairs> files;
    std::vector<std::string> notes;
};

/// Reads a catalogue name, a file, or a gzip file. Of a folder or an archive with several splits it
/// reads the training split, and each file in one format only.
PairSource loadPairSource(const std::string& source, const Progress& progress);

} // namespace headway
