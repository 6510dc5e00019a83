#pragma once

#include "core/base/json.h"
#include "core/model/spec.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace headway {

/// Typed access to a config.json, with errors that name the model and the option. A null counts as
/// absent, except to isNull.
class Config {
public:
    Config(Json values, std::string modelName);

    bool has(const std::string& key) const;
    /// Whether the option is written as null, which turns some off that are on when left out.
    bool isNull(const std::string& key) const;
    /// A positive whole number. A fallback of 0 means that the option is required.
    int size(const std::string& key, int fallback = 0) const;
    double number(const std::string& key, double fallback) const;
    double positive(const std::string& key, double fallback) const;
    /// A required list of so many.
    std::vector<double> positives(const std::string& key, int count) const;
    /// A list of so many, or an empty one if the option is absent.
    std::vector<std::string> texts(const std::string& key, int count) const;
    /// From 0 up to, but not including, 1.
    double share(const std::string& key, double fallback) const;
    /// A whole number that may be 0.
    int index(const std::string& key, int fallback) const;
    bool flag(const std::string& key, bool fallback) const;
    std::string text(const std::string& key, const std::string& fallback) const;
    Activation activation(const std::string& key, const std::string& fallback) const;
    /// The nested object, or an empty one.
    Config section(const std::string& key) const;

    /// Refuses the model if the option is present and neither false nor empty.
    void refuseIfSet(const std::string& key) const;
    [[noreturn]] void refuse(const std::string& feature) const;
    [[noreturn]] void reject(const std::string& key, const std::string& expected) const;

private:
    Json m_values;
    std::string m_modelName;
};

// One function per family, each in its own file and in the table of spec.cpp.
ModelSpec gpt2Spec(const Config& config);
ModelSpec llamaSpec(const Config& config);
ModelSpec mistralSpec(const Config& config);
ModelSpec qwen2Spec(const Config& config);
ModelSpec qwen3Spec(const Config& config);
ModelSpec gemma2Spec(const Config& config);
ModelSpec phi3Spec(const Config& config);
ModelSpec gptNeoxSpec(const Config& config);
ModelSpec bertSpec(const Config& config);
ModelSpec robertaSpec(const Config& config);
ModelSpec distilbertSpec(const Config& config);

/// The keys are those of older configs, which have no rope_parameters.
struct RotationOptions {
    bool mayBePartial = false;
    double share = 1; ///< Of a head's coordinates that turn, where the config does not say.
    const char* shareKey = "partial_rotary_factor";
    const char* baseKey = "rope_theta";
};
/// Sets the rotary positions of a spec that has its sizes, and may shorten its context.
void readRotation(ModelSpec& spec, const Config& config, const RotationOptions& options);

/// For the options that a config leaves out. These are those of transformers' LlamaConfig.
struct LlamaFallbacks {
    int vocabulary = 32000;
    int context = 2048;
    std::optional<int> keyValueHeads{}; ///< Else one for each head.
    std::optional<int> width{};         ///< Else the hidden size over the heads.
    double normEpsilon = 1e-6;
    bool tiedEmbeddings = false;
    const char* activationKey = "hidden_act";
    const char* activation = "silu";
    RotationOptions rotation{};
};
/// What the families that descend from Llama share. It has no biases and no windows.
ModelSpec llamaLikeSpec(const Config& config, const LlamaFallbacks& fallbacks);
/// Gives sliding_window to the layers that layer_types marks, or else to those that `slides` picks.
void readWindows(ModelSpec& spec, const Config& config, const std::function<bool(int)>& slides);

/// What the encoder families share, from a spec that has its sizes, `hidden` given by `hiddenKey`.
void completeEncoder(ModelSpec& spec, const Config& config, const std::string& hiddenKey);

} // namespace headway
