#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace headway {

inline constexpr const char* defaultData = "starter";

/// A data set that `--data` knows by name.
struct CatalogueEntry {
    std::string name;
    std::string title;
    std::string description;
    std::string licence;
    std::string credit;
    /// Its place under HEADWAY_DATA_DIR and in the download cache. The extension tells the format.
    std::string file;

    /// The credit and the licence, as sentences.
    std::string attribution() const { return credit + ". Licence: " + licence + "."; }

    /// The pinned original on GitHub. Empty for a set that is built in.
    struct Upstream {
        std::string repository;
        std::string commit;
        std::string path;
        std::string gitBlobSha1;
        std::int64_t bytes = 0;
    } upstream;
};

const std::vector<CatalogueEntry>& catalogue();
/// Null if there is no such name.
const CatalogueEntry* findInCatalogue(std::string_view name);

/// The entry's content: embedded, from HEADWAY_DATA_DIR, from the cache, or else downloaded from
/// its pinned commit and verified.
std::string readFromCatalogue(const CatalogueEntry& entry, const Progress& progress);

} // namespace headway
