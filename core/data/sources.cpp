#include "core/data/sources.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/data/parquet.h"
#include "core/hub/hub_settings.h"

#include <algorithm>
#include <map>
#include <mutex>

#include <sys/stat.h>

namespace headway {
namespace fs = std::filesystem;

const CatalogueEntry* entryNamedBy(const std::string& source, CatalogueKind kind) {
    if (const CatalogueEntry* entry = findInCatalogue(source, kind)) {
        return entry;
    }
    std::error_code code;
    if (fs::status(withHome(source), code).type() != fs::file_type::not_found) {
        return nullptr;
    }
    if (const CatalogueEntry* other = findInWholeCatalogue(source)) {
        throw InputError(
            concat("\"", source, "\" is ", describe(other->kind), ", not ", describe(kind), "."),
            concat("Give a file, or use one of: ", catalogueNames(kind), "."));
    }
    throw InputError(concat("\"", source, "\" is not a file, a folder or a name in the catalogue."),
                     concat("Check the path, or use one of: ", catalogueNames(kind), "."));
}

std::string lastingSource(const std::string& source, std::optional<CatalogueKind> kind) {
    std::error_code unreachable;
    if ((kind && findInCatalogue(source, *kind) != nullptr) ||
        !fs::exists(withHome(source), unreachable)) {
        return source;
    }
    return fs::absolute(withHome(source)).lexically_normal().string();
}

std::vector<std::string> lastingSources(std::vector<std::string> data) {
    for (std::string& source : data) {
        source = lastingSource(source, CatalogueKind::LabelledData);
    }
    return data;
}

std::string readSource(const Path& file) {
    struct stat status {};
    if (::stat(file.c_str(), &status) != 0 ||
        (!S_ISFIFO(status.st_mode) && !S_ISCHR(status.st_mode))) {
        return readFile(file);
    }
    static std::mutex mutex;
    static std::map<std::pair<dev_t, ino_t>, std::string> drained;
    const std::scoped_lock lock(mutex);
    const std::pair identity(status.st_dev, status.st_ino);
    if (!drained.contains(identity)) {
        drained.emplace(identity, readFile(file));
    }
    return drained.at(identity);
}

std::string catalogueNames(CatalogueKind kind) {
    std::vector<std::string> names;
    for (const CatalogueEntry& entry : catalogueOf(kind)) {
        names.push_back(entry.name);
    }
    return join(names, ", ");
}

std::vector<std::string> tableExtensions() {
    return {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet"};
}

bool hasExtension(const Path& file, const std::vector<std::string>& extensions) {
    return std::ranges::count(extensions, asciiLower(file.extension().string())) > 0;
}

std::vector<Path> filesIn(const Path& folder, const std::vector<std::string>& extensions) {
    std::vector<std::string> names;
    std::error_code code;
    for (const auto& entry : fs::directory_iterator(folder, code)) {
        const std::string name = entry.path().filename().string();
        std::error_code ignored;
        // Editors and file managers leave hidden copies and ~$ locks beside the real files.
        if (!entry.is_directory(ignored) && !name.starts_with('.') && !name.starts_with("~$") &&
            hasExtension(entry.path(), extensions)) {
            names.push_back(entry.path());
        }
    }
    if (code) {
        throw InputError(concat("Cannot read ", folder.string(), ": ", code.message(), "."),
                         "Check the folder's permissions.");
    }
    settleParquet(names);
    std::vector<Path> files(names.begin(), names.end());
    // A copy of a hub data set keeps its shards there.
    if (files.empty() && fs::is_directory(folder / "data", code)) {
        return filesIn(folder / "data", extensions);
    }
    if (files.empty()) {
        throw InputError(
            concat("The folder ", folder.string(), " has no data files."),
            concat("Choose one with such files directly in it: ", join(extensions, ", "), "."));
    }
    std::sort(files.begin(), files.end());
    return files;
}

std::string titleOf(const Path& path) {
    const Path whole = fs::absolute(path).lexically_normal();
    return (whole.has_filename() ? whole : whole.parent_path()).filename();
}

} // namespace headway
