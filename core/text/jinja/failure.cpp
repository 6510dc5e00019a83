#include "core/text/jinja/failure.h"

#include "core/base/error.h"

namespace headway::jinja {
namespace {

constexpr std::size_t bytesPerStep = 128;
constexpr std::size_t mostSteps = 4'000'000;
/// Not the evaluator's own, since the loops inside filters and values count too.
thread_local std::size_t bytesWorked = 0;

} // namespace

void fail(const std::string& fault) {
    throw InputError(
        "The chat template " + fault + ".",
        "Give another chat template, or choose another prompt template, such as \"qa\".");
}

void failSyntax(int line, const std::string& fault) {
    fail("cannot be read at line " + std::to_string(line) + ": " + fault);
}

void refuse(const std::string& construct) {
    fail("uses " + construct + ", which Headway does not implement");
}

void checkSize(std::size_t bytes) {
    if (bytes > 16'000'000) {
        fail("builds more than 16 MB of text");
    }
}

void checkNesting(int depth) {
    if (depth > 150) {
        fail("nests too deeply");
    }
}

void startCountingWork() {
    bytesWorked = 0;
}

void countWork(std::size_t bytes) {
    bytesWorked += bytes;
    if (bytesWorked > mostSteps * bytesPerStep) {
        fail("takes too many steps");
    }
}

void countStep(std::size_t bytes) {
    countWork(bytesPerStep + bytes);
}

} // namespace headway::jinja
