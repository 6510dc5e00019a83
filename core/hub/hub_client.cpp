#include "core/hub/hub_client.h"

#include "core/base/format.h"
#include "core/hub/checksum.h"
#include "core/hub/download.h"
#include "core/hub/hub_cache.h"
#include "core/hub/hub_names.h"
#include "core/hub/hub_settings.h"

#include <algorithm>
#include <charconv>

namespace headway {
namespace {

constexpr std::chrono::seconds briefTimeout{3};

std::string fileUrl(const std::string& repository, const std::string& revision,
                    const std::string& file) {
    std::string url = concat(hubEndpoint(), "/", repository, "/resolve/", urlSegment(revision));
    for (const Path& part : Path(file)) {
        url += "/" + urlSegment(part.string());
    }
    return url;
}

void checkAccess(const std::string& repository, const std::string& revision,
                 const HttpResponse& response) {
    const std::string code = response.header("x-error-code");
    if (code == "GatedRepo") {
        throw InputError(
            concat("The model ", repository, " is gated: its owner must grant you access."),
            concat("Accept its terms at https://huggingface.co/", repository, ", then ",
                   hubToken().empty() ? "set HF_TOKEN to an access token of yours."
                                      : "check that HF_TOKEN belongs to the same account."));
    }
    if (code == "RevisionNotFound") {
        throw InputError(concat("The model ", repository, " has no revision \"", revision, "\"."),
                         "Give one of its branches, tags or commits.");
    }
    // Without a token the hub answers 401 for a model that does not exist, to hide private ones.
    if (code == "RepoNotFound" || response.status == 401 || response.status == 403) {
        refuseUnknownModel(repository);
    }
}

std::string etagOf(const HttpResponse& response) {
    std::string etag = response.header("x-linked-etag");
    if (etag.empty()) {
        etag = response.header("etag");
    }
    std::erase(etag, '"');
    return etag.starts_with("W/") ? etag.substr(2) : etag;
}

std::int64_t sizeOf(const HttpResponse& response) {
    std::string text = response.header("x-linked-size");
    // A redirect's own length is that of its message.
    if (text.empty() && response.succeeded()) {
        text = response.header("content-length");
    }
    std::int64_t size = -1;
    std::from_chars(text.data(), text.data() + text.size(), size);
    return std::max<std::int64_t>(size, -1);
}

} // namespace

RemoteFile lookUp(const std::string& repository, const std::string& revision,
                  const std::string& file, Patience patience, const Progress& progress) {
    if (hubIsOffline()) {
        throw NetworkError("HF_HUB_OFFLINE forbids downloads.",
                           "Unset HF_HUB_OFFLINE (and TRANSFORMERS_OFFLINE), then try again.");
    }
    const bool patient = patience == Patience::Full;
    const HttpRequest request{fileUrl(repository, revision, file), hubToken(),
                              patient ? lookUpTimeout() : std::min(lookUpTimeout(), briefTimeout),
                              patient};
    const HttpResponse response = httpHead(request, progress, {"Looking up " + repository});
    checkAccess(repository, revision, response);

    RemoteFile remote{repository, file};
    if (response.status == 404) {
        remote.presence = response.header("x-error-code") == "EntryNotFound"
                              ? RemoteFile::Presence::Absent
                              : RemoteFile::Presence::NotServed;
        return remote;
    }
    if (response.status >= 400) {
        throw refusal(request.url, response, concat(file, " of ", repository));
    }
    remote.commit = isGitHash(revision) ? revision : response.header("x-repo-commit");
    remote.etag = etagOf(response);
    remote.size = sizeOf(response);
    if (!isGitHash(remote.commit) || !staysInside(remote.etag) ||
        remote.etag.find('/') != std::string::npos) {
        throw Error(concat(serverOf(request.url), " gave no usable commit and checksum for ", file,
                           " of ", repository, "."),
                    "Check HF_ENDPOINT, and whether this network wants you to sign in first.");
    }
    return remote;
}

void fetchIntoCache(const RemoteFile& remote, const Progress& progress) {
    const CachedRepository cache(remote.repository);
    const bool verifiable = isGitHash(remote.etag) || isSha256(remote.etag);
    if (!verifiable) {
        progress.warn(concat("The server gives no checksum for ", remote.file,
                             ", so only its size is checked."));
    }
    download({.request = {fileUrl(remote.repository, remote.commit, remote.file), hubToken(),
                          downloadTimeout()},
              .name = remote.file,
              .size = remote.size,
              .checksum = verifiable ? remote.etag : "",
              .target = cache.blob(remote.etag),
              .lock = cache.lock(remote.etag)},
             progress);
    cache.link(remote.commit, remote.file, remote.etag);
}

void refuseUnknownModel(const std::string& repository) {
    throw InputError(concat("\"", repository, "\" is neither a folder nor a model that ",
                            serverOf(hubEndpoint()), " offers you."),
                     concat("Check the spelling: hub names look like openai-community/gpt2. ",
                            hubToken().empty()
                                ? "For a private model, set HF_TOKEN."
                                : "Also check that your token (HF_TOKEN) is still valid."));
}

} // namespace headway
