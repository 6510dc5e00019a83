#include "core/model/spec.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/model/families/config.h"

#include <array>

namespace headway {
namespace {

struct Family {
    const char* modelType;
    ModelSpec (*read)(const Config&);
    bool encoder = false;
};

constexpr std::array families{
    Family{"gpt2", gpt2Spec},
    Family{"llama", llamaSpec},
    Family{"bert", bertSpec, true},
    Family{"roberta", robertaSpec, true},
    Family{"distilbert", distilbertSpec, true},
};

} // namespace

ModelSpec readSpec(const Path& configJson, const std::string& modelName) {
    const Config config(readJsonFile(configJson), modelName);
    const std::string type = config.text("model_type", "");
    for (const Family& family : families) {
        if (type == family.modelType) {
            for (const char* option :
                 {"quantization_config", "pruned_heads", "add_cross_attention"}) {
                config.refuseIfSet(option);
            }
            ModelSpec spec = family.read(config);
            spec.family = type;
            return spec;
        }
    }
    throw InputError(
        type.empty() ? concat("The config.json of ", modelName, " gives no model_type.")
                     : concat(modelName, " has the architecture \"", type,
                              "\", which Headway does not support."),
        concat("Choose a model whose model_type is one of ", join(supportedFamilies(), ", "), "."));
}

std::vector<std::string> supportedFamilies() {
    std::vector<std::string> types;
    types.reserve(families.size());
    for (const Family& family : families) {
        types.emplace_back(family.modelType);
    }
    return types;
}

std::vector<std::string> encoderFamilies() {
    std::vector<std::string> types;
    for (const Family& family : families) {
        if (family.encoder) {
            types.emplace_back(family.modelType);
        }
    }
    return types;
}

} // namespace headway
