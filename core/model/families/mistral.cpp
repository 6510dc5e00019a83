#include "core/model/families/config.h"

namespace headway {

// Fallbacks are those of transformers' MistralConfig.
ModelSpec mistralSpec(const Config& config) {
    ModelSpec spec = llamaLikeSpec(config, {.context = 131072, .keyValueHeads = 8});
    readWindows(spec, config, [](int /*layer*/) { return true; });
    return spec;
}

} // namespace headway
