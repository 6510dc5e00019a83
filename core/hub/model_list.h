#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace headway {

inline constexpr const char* defaultModel = "HuggingFaceTB/SmolLM2-135M-Instruct";
inline constexpr const char* defaultEncoder = "google-bert/bert-base-uncased";

struct ModelListing {
    std::string name;
    std::string note;       ///< Why one would pick it; empty unless it is a suggested model.
    std::int64_t bytes = 0; ///< Of its weights.
    bool cached = false;    ///< It loads with no network.
};

/// The models whose `model_type` is among `modelTypes`: the suggested ones, the default first, then
/// the others in the hub cache. Reads the disk, never the network.
std::vector<ModelListing> listModels(const std::vector<std::string>& modelTypes);

} // namespace headway
