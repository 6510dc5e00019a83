#include "core/hub/tokenizer_files.h"

#include "core/base/json.h"
#include "core/hub/hub_cache.h"

#include <algorithm>
#include <array>

namespace headway {
namespace {

/// The fingerprints of these models were fixed when they covered tokenizer.json alone.
bool keepsShortFingerprint(const Path& tokenizerJson) {
    const Path config = tokenizerJson.parent_path() / "config.json";
    const Json model = isFile(config) ? readJsonFile(config) : Json();
    const Json type = model.contains("model_type") ? model["model_type"] : Json();
    if (type == "llama") {
        return readFile(tokenizerJson).find("\"ByteFallback\"") == std::string::npos;
    }
    return type.is_null() || type == "gpt2" || type == "bert" || type == "roberta" ||
           type == "distilbert";
}

/// What stands in for a tokenizer.json; empty if nothing does. The hub is not asked for one kind
/// while a later one is at hand.
std::vector<Path> fetchVocabulary(const ModelFiles& files, const Progress& progress) {
    constexpr std::array names{"vocab.txt", "vocab.json", "tokenizer.model"};
    // A vocab.json goes before a vocab.txt that lies beside it.
    constexpr std::array namesAtHand{"vocab.json", "vocab.txt", "tokenizer.model"};
    const auto atHand = std::ranges::find_if(
        namesAtHand, [&](const char* name) { return isFile(files.folder() / name); });
    std::optional<Path> found;
    if (atHand != namesAtHand.end()) {
        found = files.folder() / *atHand;
    }
    for (const char* name : names) {
        found = found ? found : files.fetchIfPresent(name, progress);
    }
    if (!found) {
        return {};
    }
    if (found->filename() == "vocab.json") {
        return {*found, files.fetch("merges.txt", progress)};
    }
    return {*found};
}

} // namespace

std::vector<Path> fetchTokenizer(const ModelFiles& files, const Progress& progress) {
    const std::optional<Path> whole = files.fetchIfPresent("tokenizer.json", progress);
    std::vector<Path> parts = whole ? std::vector<Path>() : fetchVocabulary(files, progress);
    if (parts.empty()) {
        // Without one, this asks the hub again, or else says why there is none.
        parts = {whole ? *whole : files.fetch("tokenizer.json", progress)};
        const auto options = files.fetchIfPresent("tokenizer_config.json", progress);
        if (options && !keepsShortFingerprint(parts.front())) {
            parts.push_back(*options);
        }
        return parts;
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
           isFile(folder / "tokenizer.model") ||
           (isFile(folder / "vocab.json") && isFile(folder / "merges.txt"));
}

} // namespace headway
