#include "core/export/staged_folder.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/processes.h"
#include "core/hub/hub_settings.h"

#include <algorithm>
#include <charconv>

#include <unistd.h>

namespace headway {
namespace fs = std::filesystem;

namespace {

/// Followed by the writer's process number, a dash and its machine.
constexpr std::string_view stagingPrefix = ".headway-export-";
constexpr const char* elsewhere = "Name a new or empty folder.";

/// Absolute, with links followed and no final slash.
Path resolved(const Path& place) {
    std::error_code code;
    const Path absolute = fs::absolute(place, code);
    const Path canonical = fs::weakly_canonical(absolute, code);
    const Path path = code ? absolute.lexically_normal() : canonical;
    return path.has_filename() ? path : path.parent_path();
}

Error cannotWrite(const Path& folder, const fs::filesystem_error& error) {
    return {concat("Cannot write ", folder.string(), ": ", error.code().message(), "."),
            "Choose a folder that you can write to and that has free space."};
}

/// Removes what killed exports were writing. Outside the target, another machine may be at work.
void removeAbandoned(const Path& folder, bool isTarget) {
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder, ignored)) {
        const std::string name = entry.path().filename().string();
        if (!name.starts_with(stagingPrefix) ||
            (!isTarget && name.rfind('-') >= stagingPrefix.size() &&
             !name.ends_with(machineTag()))) {
            continue;
        }
        pid_t writer = 0;
        std::from_chars(name.data() + stagingPrefix.size(), name.data() + name.size(), writer);
        // In a container, every run may have the same number.
        if (writer == ::getpid() || processHasEnded(writer)) {
            fs::remove_all(entry.path(), ignored);
        }
    }
}

/// Null unless the file is an export's record.
Json listedFiles(const Path& record) {
    try {
        const Json content = readJsonFile(record);
        return content.contains("headway_version") ? content.value("files", Json()) : Json();
    } catch (const InputError&) {
        return {};
    }
}

} // namespace

void requireOutsideHubCache(const Path& place) {
    const Path cache = resolved(hubCacheFolder());
    const Path path = resolved(place);
    if (std::mismatch(cache.begin(), cache.end(), path.begin(), path.end()).first == cache.end()) {
        throw InputError(concat(place.string(), " lies in the hub's cache, ", cache.string(), "."),
                         "Export to a place outside it.");
    }
}

StagedFolder::StagedFolder(const Path& target, const std::vector<Path>& sources)
    : m_target(resolved(target)) {
    std::error_code code;
    const bool exists = fs::exists(fs::symlink_status(m_target, code));
    if (target.empty() || (exists && !fs::is_directory(m_target, code))) {
        throw InputError(concat("\"", target.string(), "\" is not a folder."), elsewhere);
    }
    for (const Path& source : sources) {
        if (fs::equivalent(source.parent_path(), m_target, code) ||
            fs::equivalent(resolved(source).parent_path(), m_target, code)) {
            throw InputError(concat(target.string(), " holds the model that is being exported."),
                             elsewhere);
        }
    }
    requireOutsideHubCache(target);
    try {
        // A folder that exists may be a mount point or a shell's working folder, so it must stay.
        const Path home = exists ? m_target : m_target.parent_path();
        m_staging = home / concat(stagingPrefix, ::getpid(), "-", machineTag());
        removeAbandoned(home, exists);
        replaceableFiles();
        fs::create_directories(m_staging);
    } catch (const fs::filesystem_error& error) {
        throw cannotWrite(m_target, error);
    }
}

StagedFolder::~StagedFolder() {
    std::error_code ignored;
    fs::remove_all(m_staging, ignored);
}

std::vector<Path> StagedFolder::replaceableFiles() const {
    std::vector<Path> files;
    if (!fs::exists(m_target)) {
        return files;
    }
    const Path record = m_target / recordName;
    const Json listed = listedFiles(record);
    for (const auto& entry : fs::directory_iterator(m_target)) {
        if (entry.path() == m_staging) {
            continue;
        }
        const std::string name = entry.path().filename().string();
        const bool ours = listed.is_array() && (name == recordName ||
                                                std::count(listed.begin(), listed.end(), name) > 0);
        if (!ours) {
            throw InputError(concat(m_target.string(), " holds ", name,
                                    ", which is no part of an exported model."),
                             elsewhere);
        }
        if (!entry.is_regular_file() || entry.last_write_time() > fs::last_write_time(record)) {
            throw InputError(concat(entry.path().string(), " has changed since it was exported."),
                             "Name a new or empty folder, or remove this one first.");
        }
        files.push_back(entry.path());
    }
    return files;
}

void StagedFolder::requireSpace(std::int64_t bytes) const {
    std::error_code unknown;
    const auto available = static_cast<std::int64_t>(fs::space(m_staging, unknown).available);
    if (!unknown && available < bytes) {
        throw Error(concat("The model needs ", byteSize(bytes), " in ", m_target.string(),
                           ", and its disk has ", byteSize(available), " free."),
                    "Free some space, or export to another disk.");
    }
}

void StagedFolder::commit(Json record) {
    try {
        std::vector<std::string> names;
        for (const auto& entry : fs::directory_iterator(m_staging)) {
            names.push_back(entry.path().filename().string());
        }
        std::ranges::sort(names);
        record["files"] = names;
        writeFile(m_staging / recordName, dumpJson(record, 2) + "\n");

        const std::vector<Path> old = replaceableFiles();
        if (!fs::exists(m_target)) {
            fs::rename(m_staging, m_target);
            return;
        }
        // No loader takes a folder without config.json for a model, so that goes first and comes
        // back last.
        const std::string config = "config.json";
        fs::remove(m_target / config);
        for (const Path& file : old) {
            fs::remove(file);
        }
        std::erase(names, config);
        names.insert(names.begin(), recordName);
        names.push_back(config);
        for (const std::string& name : names) {
            fs::rename(m_staging / name, m_target / name);
        }
    } catch (const fs::filesystem_error& error) {
        throw cannotWrite(m_target, error);
    }
}

} // namespace headway
