#include "core/model/families/config.h"

namespace headway {

// Fallbacks are those of transformers' Phi3Config.
ModelSpec phi3Spec(const Config& config) {
    ModelSpec spec = llamaLikeSpec(config, {.vocabulary = 32064,
                                            .context = 4096,
                                            .normEpsilon = 1e-5,
                                            .rotation = {.mayBePartial = true}});
    if (config.has("sliding_window")) {
        spec.windows.assign(spec.grid.layers, config.size("sliding_window"));
    }
    spec.names.queryKeyValue = {"self_attn.qkv_proj"};
    spec.names.mlpInput = {"mlp.gate_up_proj"};
    spec.names.joinedGate = true;
    return spec;
}

} // namespace headway
