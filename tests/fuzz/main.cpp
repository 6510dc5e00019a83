#include "tests/fuzz/targets.h"

#include <algorithm>
#include <fstream>

// libFuzzer's entry points. scripts/fuzz says which target to run, and where.

using namespace headway;
using namespace headway::fuzz;

namespace {

const Target* target = nullptr;
Places places;

/// Leaves the old bytes if the new ones do not fit.
std::size_t store(const Input& input, std::uint8_t* data, std::size_t size, std::size_t room) {
    const std::string bytes = packed(input);
    if (bytes.size() > room) {
        return size;
    }
    std::ranges::copy(bytes, data);
    return bytes.size();
}

Input inputOf(const std::uint8_t* data, std::size_t size) {
    return unpacked({reinterpret_cast<const char*>(data), size});
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    target = &findTarget(environment("HEADWAY_FUZZ_TARGET").value_or(""));
    places = {environment("HEADWAY_FUZZ_FIXTURES").value(),
              environment("HEADWAY_FUZZ_SCRATCH").value()};
    const Path corpus = environment("HEADWAY_FUZZ_CORPUS").value();
    for (int number = 0; const Input& seed : target->seeds(places)) {
        std::ofstream(corpus / ("seed-" + std::to_string(number++)), std::ios::binary)
            << packed(seed);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (const Input input = inputOf(data, size); !input.empty()) {
        target->read(input, places);
    }
    return 0;
}

/// Changes one part's content: as the property tests do, or by libFuzzer's own means, which draw on
/// the comparisons that it has seen.
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                    unsigned seed) {
    Input input = inputOf(data, size);
    if (input.empty()) {
        return size;
    }
    Random random(seed, "fuzzing");
    std::string& content = input[random.below(input.size())].content;
    if (random.below(3) > 0) {
        damage(content, random);
    } else {
        const std::size_t length = content.size();
        content.resize(length + 64);
        content.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(content.data()), length,
                                        content.size()));
    }
    return store(input, data, size, room);
}
}
// NOLINTEND(readability-identifier-naming)
