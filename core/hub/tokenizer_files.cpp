#include "core/hub/tokenizer_files.h"

#include "core/hub/hub_cache.h"

namespace headway {

std::vector<Path> fetchTokenizer(const ModelFiles& files, const Progress& progress) {
    if (const auto whole = files.fetchIfPresent("tokenizer.json", progress)) {
        return {*whole};
    }
    std::vector<Path> parts;
    if (!isFile(files.folder() / "vocab.json")) {
        if (const auto words = files.fetchIfPresent("vocab.txt", progress)) {
            parts = {*words};
        }
    }
    if (parts.empty()) {
        const auto tokens = files.fetchIfPresent("vocab.json", progress);
        if (!tokens) {
            // This asks the hub again, or else says why there is none.
            return {files.fetch("tokenizer.json", progress)};
        }
        parts = {*tokens, files.fetch("merges.txt", progress)};
    }
    for (const char* name :
         {"tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"}) {
        if (const auto options = files.fetchIfPresent(name, progress)) {
            parts.push_back(*options);
        }
    }
    return parts;
}

bool hasTokenizer(const Path& folder) {
    return isFile(folder / "tokenizer.json") || isFile(folder / "vocab.txt") ||
           (isFile(folder / "vocab.json") && isFile(folder / "merges.txt"));
}

} // namespace headway
