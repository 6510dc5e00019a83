#include "tests/support/altered_model.h"

#include "core/base/random.h"
#include "tests/support/references.h"

#include <cstring>

namespace headway::test {

std::string alteredModel(const std::string& name, float amount, const Path& folder) {
    namespace fs = std::filesystem;
    fs::copy(tinyModel(name), folder,
             fs::copy_options::recursive | fs::copy_options::overwrite_existing);
    // The tiny models hold float32 alone.
    std::string bytes = readFile(folder / "model.safetensors");
    std::uint64_t header = 0;
    std::memcpy(&header, bytes.data(), sizeof header);
    Random random(0, "altered model");
    for (std::size_t at = sizeof header + header; at < bytes.size(); at += sizeof(float)) {
        float weight = 0;
        std::memcpy(&weight, &bytes[at], sizeof weight);
        weight += amount * 0.05F * static_cast<float>(random.normal());
        std::memcpy(&bytes[at], &weight, sizeof weight);
    }
    writeFile(folder / "model.safetensors", bytes);
    return folder.string();
}

} // namespace headway::test
