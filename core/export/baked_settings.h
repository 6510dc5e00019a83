#pragma once

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/hub/model_files.h"
#include "core/model/spec.h"

#include <map>

// All of a baked model but its weights and its card.

namespace headway {

/// The configuration under which stock transformers applies an attention output bias.
struct BakedConfig {
    Json config;
    /// Whether the model becomes a Llama, because its own architecture has no such bias.
    bool converted = false;
    /// What the user should know about the change, as sentences.
    std::vector<std::string> notes{};
};

/// A refusal that `mayCutContext` lifts.
class SlidingWindowError : public InputError {
public:
    using InputError::InputError;
};

/// Throws InputError, with the reason, if no architecture holds the bias exactly. With
/// `mayCutContext`, one that does so for the texts of a shorter context will do.
BakedConfig bakedConfig(const Json& source, const ModelSpec& spec, const std::string& modelName,
                        bool mayCutContext);

/// The contents, by name, of the source's tokenizer, chat template, generation settings and
/// licence, as a model under `baked` needs them.
std::map<std::string, std::string> companionFiles(const ModelFiles& files, const ModelSpec& spec,
                                                  const BakedConfig& baked,
                                                  const Progress& progress);

} // namespace headway
