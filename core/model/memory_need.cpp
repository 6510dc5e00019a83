#include "core/model/memory_need.h"

#include "core/base/json.h"
#include "core/base/memory.h"
#include "core/base/memory_limits.h"
#include "core/base/names.h"
#include "core/hub/model_location.h"
#include "core/model/decoder.h"
#include "core/model/model_size.h"
#include "core/model/panel_product.h"

#include <algorithm>

namespace headway {
namespace {

constexpr double floatBytes = sizeof(float);

/// Of an element in the weights files. A config that does not say is taken for float32.
double storedBytes(const Path& configJson) {
    const Json config = readJsonFile(configJson);
    const Json type = config.value("dtype", config.value("torch_dtype", Json()));
    return type == "float16" || type == "bfloat16" ? 2 : floatBytes;
}

double passBytes(const ModelSpec& spec) {
    const auto between = static_cast<double>(4 * std::int64_t{spec.hidden} +
                                             queryKeyValueWidth(spec) + 2 * mlpInputWidth(spec));
    // The cache holds the tokens of about three passes, and a quarter of a pass has logits at once.
    const double cached = 2.0 * spec.grid.layers * spec.keyValueHeads * spec.grid.width;
    return floatBytes * tokensPerPass *
           (between + (spec.encoder ? 0 : 3 * cached) + spec.vocabulary / 4.0);
}

std::int64_t whole(double bytes) {
    return static_cast<std::int64_t>(std::min(bytes, 0x1p62));
}

/// `inPanels`: whether 16-bit weights keep their size in float32, as Linear arranges on most CPUs.
MemoryNeed needOf(const Path& configJson, const std::string& modelName, Precision precision,
                  bool inPanels) {
    inPanels = inPanels && (precision != Precision::BFloat16 || !hasAmx());
    const ModelSpec spec = readSpec(configJson, modelName);
    const double stored = storedBytes(configJson);
    const double exactBytes = inPanels ? stored : floatBytes;
    const double matrixBytes = precision == Precision::Float32 ? exactBytes
                               : precision == Precision::Int8  ? 1 + 1.0 / pairsPerUnit
                                                               : 2;
    const double headBytes = precision == Precision::Int16 ? exactBytes : matrixBytes;
    const double table = static_cast<double>(spec.vocabulary) * spec.hidden;
    const double positions = spec.names.positions.empty() ? 0 : spec.context;

    // The table of tokens stays as it is stored, unless a decoder's tied head holds it unrounded.
    const bool oneTable = inPanels && spec.tiedEmbeddings && !spec.encoder && headBytes == stored;
    const double weights = blockElements(spec) * matrixBytes +
                           table * (oneTable ? headBytes : stored + headBytes) +
                           positions * spec.hidden * floatBytes;
    // A matrix is read, joined or converted, and then packed. The head is first, before any block.
    const double loadingHead =
        table * (stored * (spec.tiedEmbeddings ? 1 : 2) + (inPanels ? 1 : 2) * headBytes);
    const double loadingBlock =
        static_cast<double>(std::max(queryKeyValueWidth(spec), mlpInputWidth(spec))) * spec.hidden *
        (2 * stored + (inPanels ? 0 : floatBytes));
    return {whole(weights),
            whole(std::max(loadingHead, weights + std::max(loadingBlock, passBytes(spec))))};
}

std::string remedyFor(const Path& configJson, const ModelChoice& choice, std::int64_t free) {
    const std::string anyway = memoryBudget() > 0
                                   ? concat(" Or raise the memory budget, which is ",
                                            byteSize(memoryBudget()), " for the whole program.")
                                   : concat(" To try all the same, as with swap, set ",
                                            freeMemoryVariable, " to a size that is large enough.");
    for (const Precision smaller : {Precision::BFloat16, Precision::Int8}) {
        const std::int64_t need = memoryNeed(configJson, choice.name, smaller).total;
        if (need <= free && (smaller != Precision::Int8 || hasAvx2())) {
            return concat("Use the precision ", nameOf(smaller), " (--dtype ", nameOf(smaller),
                          "), which needs about ", byteSize(need), ".", anyway);
        }
    }
    return "Choose a smaller model, or free some memory." + anyway;
}

} // namespace

MemoryNeed memoryNeed(const Path& configJson, const std::string& modelName, Precision precision) {
    return needOf(configJson, modelName, precision, panelProductServes());
}

std::optional<MemoryNeed> memoryNeedOnDisk(const std::string& name, Precision precision) {
    try {
        if (const auto folder = folderOnDisk(name)) {
            return memoryNeed(*folder / "config.json", name, precision);
        }
    } catch (const InputError&) {
        // Loading it will say why.
    }
    return std::nullopt;
}

Progress requireMemory(const Path& configJson, const ModelChoice& choice,
                       const Progress& progress) {
    const Compute& compute = choice.compute;
    const bool inPanels = compute.device == "cpu" && panelProductServes();
    const std::int64_t need = needOf(configJson, choice.name, compute.precision, inPanels).total;
    if (compute.device == "cpu" && need > availableMemory()) {
        returnFreedMemory();
        if (const std::int64_t free = availableMemory(); need > free) {
            throw InputError(concat(choice.name, " needs about ", byteSize(need), " of memory in ",
                                    nameOf(compute.precision), ", and ", byteSize(free),
                                    " is free."),
                             remedyFor(configJson, choice, free));
        }
    }
    const std::string note = concat(" (needs ", byteSize(need), " of memory)");
    const auto onStep = [progress, note](ProgressStep update) {
        update.stage += note;
        progress.step(update);
    };
    return {onStep, progress.onWarning};
}

} // namespace headway
