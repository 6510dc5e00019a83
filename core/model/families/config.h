#pragma once

#include "core/base/json.h"
#include "core/model/spec.h"

#include <string>

namespace headway {

/// Typed access to a config.json, with errors that name the model and the option. A null counts as
/// absent.
class Config {
public:
    Config(Json values, std::string modelName);

    bool has(const std::string& key) const;
    /// A positive whole number. A fallback of 0 means that the option is required.
    int size(const std::string& key, int fallback = 0) const;
    double number(const std::string& key, double fallback) const;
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
ModelSpec bertSpec(const Config& config);
ModelSpec robertaSpec(const Config& config);
ModelSpec distilbertSpec(const Config& config);

/// What the encoder families share, from a spec that has its sizes, `hidden` given by `hiddenKey`.
void completeEncoder(ModelSpec& spec, const Config& config, const std::string& hiddenKey);

} // namespace headway
