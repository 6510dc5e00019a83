#include "core/hub/weight_files.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/json.h"
#include "core/hub/hub_cache.h"
#include "core/hub/hub_names.h"

#include <set>

namespace headway {

std::vector<std::string> shardsIn(const Path& index) {
    constexpr const char* remedy = "Fetch the model again, or save it again with transformers.";
    const Json content = readJsonFile(index);
    const auto map = content.find("weight_map");
    if (map == content.end() || !map->is_object() || map->empty()) {
        throw InputError(concat(index.string(), " has no weight_map that lists the shards."),
                         remedy);
    }
    std::set<std::string> shards;
    for (const Json& shard : *map) {
        if (!shard.is_string() || !staysInside(shard.get<std::string>())) {
            throw InputError(concat(index.string(), " names the shard ", dumpJson(shard),
                                    ", which is not a file inside the model's folder."),
                             remedy);
        }
        shards.insert(shard.get<std::string>());
    }
    return {shards.begin(), shards.end()};
}

std::optional<Path> weightEntryIn(const Path& folder) {
    for (const char* name : weightEntryFiles) {
        if (isFile(folder / name)) {
            return folder / name;
        }
    }
    return std::nullopt;
}

std::vector<std::string> weightFilesOf(const Path& entry) {
    return entry.extension() == ".json" ? shardsIn(entry) : std::vector{entry.filename().string()};
}

std::optional<std::int64_t> weightBytesIn(const Path& folder) {
    const std::optional<Path> entry = weightEntryIn(folder);
    if (!entry) {
        return std::nullopt;
    }
    std::vector<std::string> files;
    try {
        files = weightFilesOf(*entry);
    } catch (const InputError&) {
        return std::nullopt;
    }
    std::int64_t bytes = 0;
    for (const std::string& file : files) {
        std::error_code code;
        bytes += static_cast<std::int64_t>(std::filesystem::file_size(folder / file, code));
        if (code) {
            return std::nullopt;
        }
    }
    return bytes;
}

} // namespace headway
