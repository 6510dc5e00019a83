#include "core/hub/other_formats.h"

#include "core/base/format.h"
#include "core/base/json.h"
#include "core/hub/hub_cache.h"
#include "core/hub/weight_files.h"

#include <algorithm>
#include <fstream>

namespace headway {
namespace {

std::vector<std::string> namesIn(const Path& folder) {
    std::vector<std::string> names;
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
        names.push_back(asciiLower(entry.path().filename().string()));
    }
    return names;
}

} // namespace

InputError adapterRefusal(const std::string& model) {
    return {concat(model, " is a LoRA or other PEFT adapter, not a whole model."),
            "Merge it into its base model with PEFT's merge_and_unload(), save that with its "
            "tokenizer, and give that folder."};
}

InputError ggufRefusal(const std::string& model) {
    return {concat(model, " is in llama.cpp's GGUF format, which Headway does not load."),
            "Use the model that it was converted from, in the transformers format."};
}

void refuseOtherFormats(const Path& folder, const std::string& model) {
    if (weightEntryIn(folder)) {
        return;
    }
    const std::vector<std::string> names = namesIn(folder);
    const auto has = [&](std::string_view part) {
        return std::ranges::any_of(
            names, [&](const std::string& name) { return name.find(part) != std::string::npos; });
    };
    if (has(adapterConfigFile)) {
        throw adapterRefusal(model);
    }
    if (has(".gguf")) {
        throw ggufRefusal(model);
    }
    if (has("quantize_config.json")) {
        throw InputError(concat(model, " is quantised with GPTQ, which Headway does not load."),
                         "Use the model that it was made from.");
    }
    if (has("consolidated.")) {
        throw InputError(concat(model, " holds \"consolidated\" weights, in Meta's or Mistral's "
                                       "own format."),
                         "Use the same model in the transformers format.");
    }
    if (has("model-0")) {
        throw InputError(
            concat("The model ", model, " has shards, but not the index that lists them."),
            "Copy model.safetensors.index.json or pytorch_model.bin.index.json too.");
    }
}

void refuseIfNamedGguf(const std::string& repository) {
    if (asciiLower(repository).ends_with("gguf")) {
        throw ggufRefusal(repository);
    }
}

void refuseLfsPointer(const Path& file) {
    constexpr std::string_view mark = "version https://git-lfs";
    std::string start(mark.size(), '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    if (start == mark) {
        throw InputError(concat(file.string(), " is a Git LFS pointer, not the file itself."),
                         "Run `git lfs pull` in its folder, or load the model by its hub name.");
    }
}

Path fetchConfig(const ModelFiles& files, const Progress& progress) {
    // The cache may hold a few of a repository's files, and so says nothing of the rest.
    const bool isFolder = files.commit().empty();
    if (isFolder) {
        refuseOtherFormats(files.folder(), files.name());
    }
    Path config = files.fetch("config.json", progress);
    // Repositories of GGUF files often have one with nothing but the model_type.
    if (!isFolder && readJsonFile(config).size() <= 1) {
        refuseIfNamedGguf(files.name());
    }
    if (isFolder && isFile(files.folder() / adapterConfigFile)) {
        progress.warn(concat("The adapter in ", files.name(),
                             " is not applied: Headway loads the whole weights beside it."));
    }
    return config;
}

} // namespace headway
