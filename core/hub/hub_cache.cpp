#include "core/hub/hub_cache.h"

#include "core/base/fingerprint.h"
#include "core/base/format.h"
#include "core/hub/checksum.h"
#include "core/hub/file_lock.h"
#include "core/hub/hub_names.h"
#include "core/hub/hub_settings.h"

#include <algorithm>
#include <fstream>

namespace headway {
namespace fs = std::filesystem;

namespace {

constexpr std::string_view folderPrefix = "models--";

std::string withFirstReplaced(std::string text, std::string_view from, std::string_view to) {
    const auto place = text.find(from);
    return place == std::string::npos ? text : text.replace(place, from.size(), to);
}

/// Refs and marks only save requests, so a cache that is read-only must work without them.
void writeIfPossible(const Path& file, std::string_view content) {
    try {
        writeFile(file, content);
    } catch (const Error&) {
        return;
    }
}

} // namespace

bool isFile(const Path& path) {
    std::error_code code;
    return fs::is_regular_file(path, code);
}

CachedRepository::CachedRepository(const std::string& name)
    : m_folder(hubCacheFolder() / concat(folderPrefix, withFirstReplaced(name, "/", "--"))) {}

Path CachedRepository::lock(const std::string& etag) const {
    return m_folder.parent_path() / ".locks" / m_folder.filename() / (etag + ".lock");
}

std::optional<std::string> CachedRepository::commitOf(const std::string& revision) const {
    std::string commit = revision;
    if (!isGitHash(revision)) {
        std::ifstream(m_folder / "refs" / revision) >> commit;
    }
    if (isGitHash(commit) && isFile(snapshot(commit) / "config.json")) {
        return commit;
    }
    return std::nullopt;
}

void CachedRepository::rememberCommit(const std::string& revision,
                                      const std::string& commit) const {
    if (!isGitHash(revision) && commitOf(revision) != commit) {
        writeIfPossible(m_folder / "refs" / revision, commit);
    }
}

void CachedRepository::link(const std::string& commit, const std::string& file,
                            const std::string& etag) const {
    const Path place = snapshot(commit) / file;
    if (isFile(place)) {
        return;
    }
    // Another program may be making the same link, so only the outcome is checked.
    std::error_code code;
    fs::create_directories(place.parent_path(), code);
    fs::remove(place, code);
    fs::create_symlink(blob(etag).lexically_relative(place.parent_path()), place, code);
    if (!isFile(place)) {
        // Some file systems have no links.
        replaceFile(place, [&](const Path& copy) {
            if (!fs::copy_file(blob(etag), copy, code)) {
                throw cacheWriteError(place, code.message());
            }
        });
    }
}

Path CachedRepository::absenceMark(const std::string& commit, const std::string& file,
                                   bool certain) const {
    const std::string scope = certain ? "" : "-" + Fingerprint().add(hubEndpoint()).hex();
    return m_folder / ".no_exist" / (commit + scope) / file;
}

bool CachedRepository::isKnownAbsent(const std::string& commit, const std::string& file) const {
    return isFile(absenceMark(commit, file, true)) || isFile(absenceMark(commit, file, false));
}

void CachedRepository::rememberAbsent(const std::string& commit, const std::string& file,
                                      bool certain) const {
    writeIfPossible(absenceMark(commit, file, certain), "");
}

std::vector<std::string> cachedRepositories() {
    std::vector<std::string> names;
    std::error_code code;
    for (const auto& entry : fs::directory_iterator(hubCacheFolder(), code)) {
        const std::string folder = entry.path().filename().string();
        if (folder.starts_with(folderPrefix)) {
            names.push_back(withFirstReplaced(folder.substr(folderPrefix.size()), "--", "/"));
        }
    }
    std::erase_if(names, [](const std::string& name) { return !isHubName(name); });
    std::sort(names.begin(), names.end());
    return names;
}

} // namespace headway
