#include "tests/fuzz/targets.h"

#include "core/base/error.h"
#include "core/base/format.h"

#include <algorithm>
#include <fstream>

namespace headway::fuzz {
namespace fs = std::filesystem;

const Target& findTarget(std::string_view name) {
    std::vector<std::string> names;
    for (const Target* target : {&safetensorsTarget, &checkpointTarget, &tokenizerTarget,
                                 &templateTarget, &tableTarget, &sessionTarget}) {
        if (name == target->name) {
            return *target;
        }
        names.emplace_back(target->name);
    }
    throw InputError(concat("There is no target \"", name, "\"."),
                     concat("Use one of: ", join(names, ", "), "."));
}

bool attempt(const std::function<void()>& read) {
    try {
        read();
        return true;
    } catch (const Error& error) {
        if (error.cause().empty() || error.remedy().empty()) {
            throw;
        }
        return false;
    }
}

Input filesAt(const Path& path) {
    if (!fs::is_directory(path)) {
        return {{path.filename(), readFile(path)}};
    }
    Input input;
    for (const auto& entry : fs::directory_iterator(path)) {
        input.push_back({entry.path().filename(), readFile(entry.path())});
    }
    std::ranges::sort(input, {}, &Part::name);
    return input;
}

Path written(const Input& input, const Places& places) {
    Path folder = places.scratch / "files";
    fs::remove_all(folder);
    fs::create_directory(folder);
    for (const Part& part : input) {
        // Not writeFile, which waits for the disk.
        if (part.name.find('/') == std::string::npos) {
            std::ofstream(folder / part.name, std::ios::binary) << part.content;
        }
    }
    return folder;
}

} // namespace headway::fuzz
