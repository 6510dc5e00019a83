#include "core/hub/catalogue.h"

#include "core/base/format.h"
#include "core/base/json.h"
#include "core/base/names.h"
#include "core/hub/checksum.h"
#include "core/hub/download.h"
#include "core/hub/hub_cache.h"
#include "core/hub/hub_settings.h"

#include <algorithm>

namespace headway {

namespace embedded {
std::string_view catalogueJson();
std::string_view starterData();
std::string_view generalText();
std::string_view ownPrimer();
std::string_view starterPairs();
std::string_view genderData();
} // namespace embedded

namespace {

constexpr std::array builtIn{
    std::pair{"starter", &embedded::starterData}, std::pair{"general", &embedded::generalText},
    std::pair{"headway", &embedded::ownPrimer}, std::pair{"starter-pairs", &embedded::starterPairs},
    std::pair{"gender", &embedded::genderData}};

std::vector<CatalogueEntry> parseCatalogue() {
    std::vector<CatalogueEntry> entries;
    for (const Json& item : parseJson(embedded::catalogueJson(), "The catalogue")) {
        entries.push_back({item.at("name"), item.at("title"), item.at("description"),
                           item.at("licence"), item.at("credit"), item.at("file")});
        if (const auto origin = item.find("upstream"); origin != item.end()) {
            entries.back().upstream = {origin->at("repository"), origin->at("commit"),
                                       origin->at("path"), origin->at("git_blob_sha1"),
                                       origin->value("bytes", std::int64_t{-1})};
        }
        if (const auto part = item.find("python_string"); part != item.end()) {
            entries.back().pythonString = {part->at("variable"), part->at("git_blob_sha1")};
        }
        entries.back().kind = parseName<CatalogueKind>(item.value("kind", "labelled"));
    }
    return entries;
}

/// What may stand for the entry under HEADWAY_DATA_DIR, with its checksum: the original, or else a
/// known extract of it.
std::vector<std::pair<std::string, std::string>> localFilesOf(const CatalogueEntry& entry) {
    std::vector<std::pair<std::string, std::string>> files{
        {entry.file, entry.pythonString.variable.empty() ? entry.upstream.gitBlobSha1
                                                         : entry.pythonString.gitBlobSha1}};
    for (const Json& item : parseJson(embedded::catalogueJson(), "The catalogue")) {
        if (item.at("name") == entry.name && item.contains("extract")) {
            files.emplace_back(item["extract"].at("file"), item["extract"].at("git_blob_sha1"));
        }
    }
    return files;
}

std::string offlineChoice(CatalogueKind kind) {
    constexpr std::array choices{"The starter set", "The text \"general\"",
                                 "The primer \"headway\"", "The built-in judge",
                                 "The set \"starter-pairs\""};
    const auto index = static_cast<std::size_t>(kind);
    return concat(index < choices.size() ? choices.at(index) : "A file of your own",
                  " needs no network.");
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
                           entry.file, ". ", offlineChoice(entry.kind)));
    }
}

std::string cutPythonString(std::string source, const CatalogueEntry& entry) {
    constexpr std::string_view quotes = R"(""")";
    // Python reads every line end as \n, inside a string too.
    std::erase(source, '\r');
    source.insert(0, "\n");
    const std::string opening = concat("\n", entry.pythonString.variable, " = ", quotes);
    const std::size_t start = source.find(opening);
    const std::size_t end =
        start == std::string::npos ? start : source.find(quotes, start + opening.size());
    if (end == std::string::npos) {
        throw Error(
            concat(entry.upstream.path, " has no string ", entry.pythonString.variable, "."),
            concat("Set HEADWAY_DATA_DIR to a folder that holds ", entry.file, "."));
    }
    return source.substr(start + opening.size(), end - start - opening.size());
}

std::string readOriginal(const CatalogueEntry& entry, const Progress& progress) {
    const bool isPart = !entry.pythonString.variable.empty();
    Path cached = userCacheFolder() / "headway" / "data" / entry.file;
    if (isPart) {
        cached.replace_filename(Path(entry.upstream.path).filename());
    }
    if (!hasChecksum(cached, entry.upstream.gitBlobSha1, progress, "Verifying " + entry.title)) {
        std::error_code code;
        std::filesystem::remove(cached, code);
        downloadTo(cached, entry, progress);
    }
    return isPart ? cutPythonString(readFile(cached), entry) : readFile(cached);
}

} // namespace

std::string describe(CatalogueKind kind) {
    constexpr std::array words{"labelled data",
                               "general text",
                               "a primer",
                               "labels for a judge",
                               "sentence pairs",
                               "StereoSet items",
                               "CrowS-Pairs items",
                               "a SEAT test",
                               "a task's rows",
                               "WinoBias sentences",
                               "a list of Bias-NLI's words"};
    return words.at(static_cast<std::size_t>(kind));
}

const std::vector<CatalogueEntry>& wholeCatalogue() {
    static const std::vector<CatalogueEntry> entries = parseCatalogue();
    return entries;
}

std::vector<CatalogueEntry> catalogueOf(CatalogueKind kind) {
    std::vector<CatalogueEntry> entries = wholeCatalogue();
    std::erase_if(entries, [&](const CatalogueEntry& entry) { return entry.kind != kind; });
    return entries;
}

const std::vector<CatalogueEntry>& catalogue() {
    static const std::vector<CatalogueEntry> entries = catalogueOf(CatalogueKind::LabelledData);
    return entries;
}

const CatalogueEntry* findInCatalogue(std::string_view name) {
    const auto entry = std::ranges::find(catalogue(), name, &CatalogueEntry::name);
    return entry != catalogue().end() ? &*entry : nullptr;
}

const CatalogueEntry* findInWholeCatalogue(std::string_view name) {
    const auto entry = std::ranges::find(wholeCatalogue(), name, &CatalogueEntry::name);
    return entry != wholeCatalogue().end() ? &*entry : nullptr;
}

const CatalogueEntry* findInCatalogue(std::string_view name, CatalogueKind kind) {
    for (const std::string& whole : {std::string(name), concat(name, "-primer")}) {
        const CatalogueEntry* entry = findInWholeCatalogue(whole);
        if (entry != nullptr && entry->kind == kind) {
            return entry;
        }
    }
    return nullptr;
}

std::string readFromCatalogue(const CatalogueEntry& entry, const Progress& progress) {
    for (const auto& [name, content] : builtIn) {
        if (entry.name == name) {
            return std::string(content());
        }
    }
    const auto folder = environment("HEADWAY_DATA_DIR");
    for (const auto& [file, checksum] : localFilesOf(entry)) {
        if (const Path own = withHome(folder.value_or("")) / file; folder && isFile(own)) {
            if (!hasChecksum(own, checksum, progress, "Verifying " + entry.title)) {
                progress.warn(concat(own.string(), " differs from the published ", entry.title,
                                     ", so results may differ too."));
            }
            return readFile(own);
        }
    }
    return readOriginal(entry, progress);
}

} // namespace headway
