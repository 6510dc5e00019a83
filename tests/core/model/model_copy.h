#pragma once

#include "core/base/json.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"

namespace headway::test {

/// A tiny model that a test may damage.
struct ModelCopy : ScratchFolder {
    explicit ModelCopy(const std::string& name) { std::filesystem::copy(tinyModel(name), path()); }

    /// A null in the patch drops the option.
    void changeConfig(const Json& patch) const {
        Json config = readJsonFile(path() / "config.json");
        config.merge_patch(patch);
        write("config.json", dumpJson(config));
    }
    /// Edits the header of model.safetensors.
    void changeHeader(const std::function<void(Json&)>& change) const {
        const std::string whole = readFile(path() / "model.safetensors");
        std::uint64_t length = 0;
        whole.copy(reinterpret_cast<char*>(&length), sizeof length);
        const std::string data = whole.substr(sizeof length + length);
        Json header = parseJson(whole.substr(sizeof length, length), "The header");
        change(header);
        const std::string text = dumpJson(header);
        length = text.size();
        write("model.safetensors",
              std::string(reinterpret_cast<const char*>(&length), sizeof length) + text + data);
    }
    void renameTensor(const std::string& from, const std::string& to) const {
        changeHeader([&](Json& header) {
            header[to] = header.at(from);
            header.erase(from);
        });
    }
    std::shared_ptr<const LanguageModel> load() const { return loadModel({path().string()}, {}); }
};

} // namespace headway::test
