#pragma once

#include "core/base/progress.h"

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace headway {

struct PackedFile {
    std::string name; ///< Its path in the archive; for a lone gzip file, the source less ".gz".
    std::string bytes;
};

/// Whether the content is zip or gzip.
bool isPacked(std::string_view bytes);

/// Unpacks, in memory, those files that `choose` picks from all the names. Throws InputError if the
/// archive is damaged, encrypted or too large for the memory.
std::vector<PackedFile>
unpack(std::string_view bytes, const std::string& source,
       const std::function<std::vector<std::string>(const std::vector<std::string>&)>& choose,
       const Progress& progress);

} // namespace headway
