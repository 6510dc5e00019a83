#include "core/hub/model_files.h"

#include "core/base/format.h"
#include "core/hub/checksum.h"
#include "core/hub/http.h"
#include "core/hub/hub_cache.h"
#include "core/hub/hub_client.h"
#include "core/hub/hub_names.h"
#include "core/hub/hub_settings.h"
#include "core/hub/model_location.h"
#include "core/hub/other_formats.h"
#include "core/hub/weight_files.h"

namespace headway {
namespace {

using Presence = RemoteFile::Presence;

NetworkError notCached(const std::string& what, const NetworkError& error) {
    return {concat(what, " is not in the cache. ", error.cause()),
            error.remedy() + " A cached model or a folder needs no network."};
}

InputError missingFile(const std::string& model, const std::string& file) {
    return {concat("The model ", model, " has no ", file, "."),
            "Use a whole model in the transformers format: config.json, the tokenizer's files and "
            "the weights."};
}

/// Every model has a config.json, so its look-up tells the commit.
RemoteFile lookUpConfig(const std::string& repository, const std::string& revision,
                        Patience patience, const Progress& progress) {
    RemoteFile config = lookUp(repository, revision, "config.json", patience, progress);
    if (config.presence != Presence::Present &&
        lookUp(repository, revision, adapterConfigFile, patience, progress).presence ==
            Presence::Present) {
        throw adapterRefusal(repository);
    }
    if (config.presence == Presence::Absent) {
        refuseIfNamedGguf(repository);
        throw missingFile(repository, config.file);
    }
    if (config.presence == Presence::NotServed) {
        refuseUnknownModel(revision == "main" ? repository : repository + "@" + revision);
    }
    return config;
}

} // namespace

ModelFiles ModelFiles::open(const std::string& name, const std::string& revision,
                            const Progress& progress) {
    ModelFiles files;
    if (const auto folder = modelFolder(name)) {
        files.m_name = folder->string();
        files.m_folder = *folder;
        return files;
    }
    files.m_name = repositoryName(name);
    files.m_revision = revision.empty() ? "main" : revision;
    if (!staysInside(files.m_revision)) {
        throw InputError(concat("\"", revision, "\" is not a revision."),
                         "Give a branch, a tag or a commit.");
    }
    files.resolve(progress);
    files.m_folder = CachedRepository(files.m_name).snapshot(files.m_commit);
    return files;
}

void ModelFiles::resolve(const Progress& progress) {
    const CachedRepository cache(m_name);
    const auto cached = cache.commitOf(m_revision);
    if (cached && (isGitHash(m_revision) || hubIsOffline())) {
        m_commit = *cached;
        return;
    }
    const bool usable = cached && weightBytesIn(cache.snapshot(*cached));
    RemoteFile config;
    try {
        config =
            lookUpConfig(m_name, m_revision, usable ? Patience::Brief : Patience::Full, progress);
    } catch (const Error& error) {
        const auto* unreachable = dynamic_cast<const NetworkError*>(&error);
        if (cached && (usable || unreachable != nullptr)) {
            progress.warn(concat(error.cause(), " Using the cached copy of ", m_name, "."));
            m_commit = *cached;
            m_contact = Contact::Failed;
            return;
        }
        if (unreachable != nullptr) {
            throw notCached("The model " + m_name, *unreachable);
        }
        throw;
    }
    m_commit = config.commit;
    m_contact = Contact::Made;
    if (!isFile(cache.snapshot(m_commit) / config.file)) {
        fetchIntoCache(config, progress);
    }
    // An older commit that is whole stays the one used offline until the new weights have come.
    if (!usable) {
        cache.rememberCommit(m_revision, m_commit);
    }
}

Path ModelFiles::placeOf(const std::string& file) const {
    if (!staysInside(file)) {
        throw InputError(concat("\"", file, "\" is not a file inside the model ", m_name, "."),
                         "Name a file by its path from the model's folder.");
    }
    return m_folder / file;
}

bool ModelFiles::request(const std::string& file, const Progress& progress) const {
    RemoteFile remote;
    try {
        remote = lookUp(m_name, m_commit, file, Patience::Full, progress);
    } catch (const NetworkError& error) {
        throw notCached(concat(file, " of ", m_name), error);
    }
    m_contact = Contact::Made;
    if (remote.presence != Presence::Present) {
        CachedRepository(m_name).rememberAbsent(m_commit, file,
                                                remote.presence == Presence::Absent);
        return false;
    }
    fetchIntoCache(remote, progress);
    return true;
}

std::optional<Path> ModelFiles::find(const std::string& file, const Progress& progress) const {
    // Marks of absence are not trusted for a file that is needed: a mirror may have gained it.
    Path place = placeOf(file);
    if (isFile(place) || (!m_commit.empty() && request(file, progress))) {
        refuseLfsPointer(place);
        return place;
    }
    return std::nullopt;
}

Path ModelFiles::fetch(const std::string& file, const Progress& progress) const {
    if (const auto place = find(file, progress)) {
        return *place;
    }
    if (m_commit.empty()) {
        refuseOtherFormats(m_folder, m_name);
    }
    throw missingFile(m_name, file);
}

std::optional<Path> ModelFiles::fetchIfPresent(const std::string& file,
                                               const Progress& progress) const {
    if (Path place = placeOf(file); isFile(place)) {
        refuseLfsPointer(place);
        return place;
    }
    if (m_commit.empty() || CachedRepository(m_name).isKnownAbsent(m_commit, file)) {
        return std::nullopt;
    }
    try {
        if (m_contact != Contact::Failed) {
            return find(file, progress);
        }
    } catch (const Error&) {
        // Halfway through a download, going on without a file would silently change the model.
        if (m_contact == Contact::Made) {
            throw;
        }
        m_contact = Contact::Failed;
    }
    progress.warn(concat("The hub cannot be asked about ", m_name,
                         ", so it is taken to have only the files that are already downloaded."));
    return std::nullopt;
}

std::vector<Path> ModelFiles::fetchWeights(const Progress& progress) const {
    std::optional<Path> entry = weightEntryIn(m_folder);
    for (const char* name : weightEntryFiles) {
        entry = entry ? entry : find(name, progress);
    }
    if (!entry) {
        refuseOtherFormats(m_folder, m_name);
        if (!m_commit.empty()) {
            refuseIfNamedGguf(m_name);
        }
        throw missingFile(m_name, concat(singleWeightFile, " and no pytorch_model.bin"));
    }
    refuseLfsPointer(*entry);
    std::vector<Path> weights;
    for (const std::string& file : weightFilesOf(*entry)) {
        const auto place = find(file, progress);
        if (!place) {
            throw InputError(
                concat("The model ", m_name, " lacks ", file, ", a shard that its index names."),
                "Copy or download all of the model's files again.");
        }
        weights.push_back(*place);
    }
    if (!m_commit.empty()) {
        CachedRepository(m_name).rememberCommit(m_revision, m_commit);
    }
    return weights;
}

} // namespace headway
