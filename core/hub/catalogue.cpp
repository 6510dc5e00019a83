#include "core/hub/catalogue.h"

#include "core/base/format.h"
#include "core/base/json.h"
#include "core/hub/checksum.h"
#include "core/hub/download.h"
#include "core/hub/hub_cache.h"
#include "core/hub/hub_settings.h"

#include <algorithm>

namespace headway {

namespace embedded {
std::string_view catalogueJson();
std::string_view starterData();
} // namespace embedded

namespace {

std::vector<CatalogueEntry> parseCatalogue() {
    std::vector<CatalogueEntry> entries;
    for (const Json& item : parseJson(embedded::catalogueJson(), "The catalogue")) {
        entries.push_back({item.at("name"), item.at("title"), item.at("description"),
                           item.at("licence"), item.at("credit"), item.at("file")});
        if (const auto origin = item.find("upstream"); origin != item.end()) {
            entries.back().upstream = {origin->at("repository"), origin->at("commit"),
                                       origin->at("path"), origin->at("git_blob_sha1"),
                                       origin->at("bytes")};
        }
    }
    return entries;
}

bool isOriginal(const Path& file, const CatalogueEntry& entry, const Progress& progress) {
    return hasChecksum(file, entry.upstream.gitBlobSha1, progress, "Verifying " + entry.title);
}

void downloadTo(const Path& target, const CatalogueEntry& entry, const Progress& progress) {
    const CatalogueEntry::Upstream& origin = entry.upstream;
    const std::string url =
        concat(endpointFrom("HEADWAY_DATA_ENDPOINT", "https://raw.githubusercontent.com"), "/",
               origin.repository, "/", origin.commit, "/", origin.path);
    try {
        download({.request = {url, "", downloadTimeout()},
                  .name = entry.title,
                  .size = origin.bytes,
                  .checksum = origin.gitBlobSha1,
                  .target = target,
                  .lock = target.string() + ".lock"},
                 progress);
    } catch (const Error& error) {
        throw Error(concat(entry.title, " could not be downloaded. ", error.cause()),
                    concat(error.remedy(), " Or set HEADWAY_DATA_DIR to a folder that holds ",
                           entry.file, ". The starter set needs no network."));
    }
}

} // namespace

const std::vector<CatalogueEntry>& catalogue() {
    static const std::vector<CatalogueEntry> entries = parseCatalogue();
    return entries;
}

const CatalogueEntry* findInCatalogue(std::string_view name) {
    const auto entry = std::ranges::find(catalogue(), name, &CatalogueEntry::name);
    return entry != catalogue().end() ? &*entry : nullptr;
}

std::string readFromCatalogue(const CatalogueEntry& entry, const Progress& progress) {
    if (entry.name == "starter") {
        return std::string(embedded::starterData());
    }
    if (const auto folder = environment("HEADWAY_DATA_DIR")) {
        if (const Path own = withHome(*folder) / entry.file; isFile(own)) {
            if (!isOriginal(own, entry, progress)) {
                progress.warn(concat(own.string(), " differs from the published ", entry.title,
                                     ", so results may differ too."));
            }
            return readFile(own);
        }
    }
    const Path cached = userCacheFolder() / "headway" / "data" / entry.file;
    if (!isOriginal(cached, entry, progress)) {
        std::error_code code;
        std::filesystem::remove(cached, code);
        downloadTo(cached, entry, progress);
    }
    return readFile(cached);
}

} // namespace headway
