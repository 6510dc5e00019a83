#include "core/model/spec.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/model/families/config.h"

#include <array>
#include <map>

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
    Family{"mistral", mistralSpec},
    Family{"qwen2", qwen2Spec},
    Family{"qwen3", qwen3Spec},
    Family{"gemma2", gemma2Spec},
    Family{"phi3", phi3Spec},
    Family{"gpt_neox", gptNeoxSpec},
    Family{"bert", bertSpec, true},
    Family{"roberta", robertaSpec, true},
    Family{"distilbert", distilbertSpec, true},
};

/// What the config calls its quantisation; empty if it has none.
std::string quantisationOf(const Json& values) {
    static const std::map<std::string, std::string> spellings{
        {"gptq", "GPTQ"}, {"awq", "AWQ"}, {"fp8", "FP8"}, {"fbgemm_fp8", "FP8"}};
    const Json options = values.value("quantization_config", Json());
    if (options.empty() || options == false) {
        return {};
    }
    if (options.contains("quant_method") && options["quant_method"].is_string()) {
        const std::string method = options["quant_method"];
        return spellings.contains(asciiLower(method)) ? spellings.at(asciiLower(method)) : method;
    }
    return options.contains("load_in_4bit") || options.contains("load_in_8bit")
               ? "bitsandbytes"
               : "an unnamed method";
}

/// Only for an unknown family: merging tools leave these options in dense models' configs.
bool hasExperts(const Json& values) {
    for (const Json& part : {values, values.value("text_config", Json())}) {
        for (const char* key :
             {"num_local_experts", "num_experts", "n_routed_experts", "moe_num_experts"}) {
            if (part.contains(key) && part[key].is_number() && part[key] > 1) {
                return true;
            }
        }
    }
    return false;
}

} // namespace

ModelSpec readSpec(const Path& configJson, const std::string& modelName) {
    Json values = readJsonFile(configJson);
    if (!values.is_object()) {
        values = Json::object();
    }
    if (const std::string method = quantisationOf(values); !method.empty()) {
        throw InputError(concat(modelName, " is quantised with ", method,
                                " (its quantization_config), which Headway does not load."),
                         "Use the model that it was made from; in bfloat16 that needs half the "
                         "memory of float32.");
    }
    const Config config(values, modelName);
    const std::string type = config.text("model_type", "");
    for (const Family& family : families) {
        if (type == family.modelType) {
            for (const char* option : {"pruned_heads", "add_cross_attention"}) {
                config.refuseIfSet(option);
            }
            ModelSpec spec = family.read(config);
            spec.family = type;
            return spec;
        }
    }
    throw InputError(
        type.empty()
            ? concat("The config.json of ", modelName, " gives no model_type.")
            : concat(modelName, " has the ", hasExperts(values) ? "mixture-of-experts " : "",
                     "architecture \"", type, "\", which Headway does not support."),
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
