#include "core/hub/model_location.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/hub/checksum.h"
#include "core/hub/hub_cache.h"
#include "core/hub/hub_names.h"
#include "core/hub/hub_settings.h"
#include "core/hub/other_formats.h"

#include <fstream>

namespace headway {
namespace fs = std::filesystem;

namespace {

/// Other weights beside a model must not stand for it: the user would get a model they did not
/// pick.
bool belongsToModel(const Path& file) {
    const std::string name = file.filename().string();
    const auto isWeights = [&](const std::string& stem, const std::string& extension) {
        return name == stem + extension ||
               (name.starts_with(stem + "-") && name.find("-of-") != std::string::npos &&
                name.ends_with(extension));
    };
    const bool weights = isWeights("model", ".safetensors") || isWeights("pytorch_model", ".bin");
    return (weights || name.ends_with(".json")) && isFile(file.parent_path() / "config.json");
}

/// People also pick a repository's folder in the cache, whose files lie two levels down.
Path snapshotOrSelf(const Path& folder) {
    std::string commit;
    std::ifstream(folder / "refs" / "main") >> commit;
    const Path snapshot = folder / "snapshots" / commit;
    return isGitHash(commit) && isFile(snapshot / "config.json") ? snapshot : folder;
}

} // namespace

std::optional<Path> modelFolder(const std::string& name) {
    std::error_code code;
    Path path = fs::absolute(withHome(name), code);
    if (isFile(path)) {
        if (asciiLower(name).ends_with(".gguf")) {
            throw ggufRefusal(name);
        }
        if (!belongsToModel(path)) {
            if (path.filename().string().starts_with("adapter_")) {
                throw adapterRefusal(name);
            }
            throw InputError(concat(name, " is a single file, not a model."),
                             "Give a folder that holds config.json, tokenizer.json and "
                             "model.safetensors, or a hub name.");
        }
        path = path.parent_path();
    }
    if (!fs::is_directory(path, code)) {
        return std::nullopt;
    }
    const Path folder = fs::canonical(path, code);
    return snapshotOrSelf(code ? path : folder);
}

std::optional<Path> folderOnDisk(const std::string& name) {
    if (auto folder = modelFolder(name)) {
        return folder;
    }
    const CachedRepository cache(repositoryName(name));
    const auto commit = cache.commitOf("main");
    return commit ? std::optional(cache.snapshot(*commit)) : std::nullopt;
}

std::string repositoryName(const std::string& name) {
    std::string_view repository = trimmed(name);
    constexpr std::string_view page = "https://huggingface.co/";
    if (repository.starts_with(page)) {
        repository.remove_prefix(page.size());
        repository =
            repository.substr(0, repository.find_first_of("/?#", repository.find('/') + 1));
    }
    if (!isHubName(repository)) {
        throw InputError(concat("There is no folder \"", name, "\", and that is not a hub name."),
                         "Check the path, or give a name such as openai-community/gpt2.");
    }
    return std::string(repository);
}

} // namespace headway
