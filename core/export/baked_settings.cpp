#include "core/export/baked_settings.h"

#include "core/base/error.h"
#include "core/base/format.h"

#include <algorithm>
#include <array>

namespace headway {
namespace {

struct Family {
    const char* modelType;
    /// In transformers. Null where the class has no output bias, and Llama's stands in.
    const char* modelClass;
    /// What AutoTokenizer takes for this model_type, whatever tokenizer_config.json names.
    const char* tokenizerClass = nullptr;
};

constexpr const char* llamaClass = "LlamaForCausalLM";
/// Follows tokenizer.json to the letter.
constexpr const char* plainTokenizer = "PreTrainedTokenizerFast";

constexpr std::array families{
    Family{"gpt2", "GPT2LMHeadModel"},          Family{"llama", llamaClass},
    Family{"qwen3", "Qwen3ForCausalLM"},        Family{"gemma2", "Gemma2ForCausalLM"},
    Family{"gpt_neox", "GPTNeoXForCausalLM"},   Family{"mistral", nullptr, plainTokenizer},
    Family{"qwen2", nullptr, "Qwen2Tokenizer"}, Family{"phi3", nullptr, plainTokenizer},
};

constexpr std::array keptFiles{"tokenizer.json",
                               "tokenizer.model",
                               "tokenizer_config.json",
                               "special_tokens_map.json",
                               "added_tokens.json",
                               "vocab.json",
                               "merges.txt",
                               "chat_template.jinja",
                               "chat_template.json",
                               "generation_config.json",
                               "LICENSE",
                               "LICENSE.txt",
                               "LICENSE.md",
                               "NOTICE"};

constexpr const char* useVectors =
    "`export vectors`, whose snippet steers the original model in transformers.";

const Family* findFamily(const ModelSpec& spec) {
    const auto* found = std::ranges::find_if(
        families, [&](const Family& family) { return spec.family == family.modelType; });
    return found == families.end() ? nullptr : found;
}

/// Only what Llama's configuration knows: a leftover sliding_window would still shape its cache.
/// Sizes are spelled out, since each family has its own defaults.
Json llamaConfig(const Json& source, const ModelSpec& spec) {
    Json config{{"model_type", "llama"},
                {"hidden_size", spec.hidden},
                {"intermediate_size", spec.mlpWidth},
                {"num_hidden_layers", spec.grid.layers},
                {"num_attention_heads", spec.grid.heads},
                {"num_key_value_heads", spec.keyValueHeads},
                {"head_dim", spec.grid.width},
                {"vocab_size", spec.vocabulary},
                {"max_position_embeddings", spec.context},
                {"rms_norm_eps", spec.normEpsilon},
                {"tie_word_embeddings", spec.tiedEmbeddings},
                {"mlp_bias", false}};
    for (const char* key : {"bos_token_id", "eos_token_id", "pad_token_id"}) {
        config[key] = source.value(key, Json());
    }
    for (const char* key : {"hidden_act", "rope_theta", "rope_scaling", "rope_parameters", "dtype",
                            "torch_dtype", "use_cache", "transformers_version"}) {
        if (source.contains(key)) {
            config[key] = source[key];
        }
    }
    return config;
}

/// Llama knows LongRoPE by one name, and works out nothing from Phi-3's other options. Returns
/// whether the model has it.
bool spellOutLongRope(Json& config, const ModelSpec& spec) {
    const char* key =
        config.value("rope_scaling", Json()).is_object() ? "rope_scaling" : "rope_parameters";
    if (!config.contains(key) || !config[key].contains("short_factor")) {
        return false;
    }
    config[key].erase("type");
    config[key].update({{"rope_type", "longrope"},
                        {"original_max_position_embeddings", spec.context},
                        {"factor", 1.0},
                        {"attention_factor", spec.rotaryGain}});
    return true;
}

BakedConfig asLlama(const Json& source, const ModelSpec& spec, const std::string& modelName,
                    bool mayCutContext) {
    const auto refusal = [&](const std::string& lack, const std::string& remedy) {
        return InputError(concat(modelName, " cannot be baked: the ", spec.family,
                                 " architecture has no attention output bias, and Llama, which "
                                 "has one, ",
                                 lack, "."),
                          remedy + useVectors);
    };
    if (std::ssize(spec.rotaryFrequencies) * 2 != spec.grid.width) {
        throw refusal("cannot rotate only a part of each head (partial_rotary_factor)", "Use ");
    }
    if (spec.hidden % spec.grid.heads != 0) {
        throw refusal("needs a hidden_size that is a multiple of num_attention_heads", "Use ");
    }
    BakedConfig baked{llamaConfig(source, spec), true};
    baked.notes.push_back(concat("The ", spec.family,
                                 " architecture has no attention output bias, so the model is "
                                 "written as the Llama that computes the same."));
    if (spellOutLongRope(baked.config, spec)) {
        baked.notes.push_back(concat("Its context ends with LongRoPE's short range, at ",
                                     spec.context, " tokens, as it does in Headway."));
    }
    int exactContext = spec.context;
    for (const int window : spec.windows) {
        exactContext = window > 0 ? std::min(exactContext, window) : exactContext;
    }
    if (exactContext < spec.context) {
        if (!mayCutContext) {
            const InputError error =
                refusal(concat("lacks its sliding window of ", exactContext, " tokens"),
                        concat("`headway export model --cut-context` writes a Llama that is "
                               "exact for texts of up to ",
                               exactContext, " tokens. For longer ones, use "));
            throw SlidingWindowError(error.cause(), error.remedy());
        }
        baked.config["max_position_embeddings"] = exactContext;
        baked.notes.push_back(concat("Llama has no sliding window, so the context is cut from ",
                                     spec.context, " to ", exactContext,
                                     " tokens. On longer texts the model is not the steered one."));
    }
    return baked;
}

/// AutoTokenizer goes by the model_type too, so a converted model must name the class outright.
void keepTokenizerClass(const Family& family, std::map<std::string, std::string>& contents) {
    const std::string name = "tokenizer_config.json";
    Json settings = contents.contains(name) ? parseJson(contents[name], name) : Json::object();
    if (!settings.is_object()) {
        throw InputError("The model's tokenizer_config.json is not a JSON object.",
                         "Fetch the model again, or save its tokenizer again with transformers.");
    }
    if (std::string_view(family.tokenizerClass) != plainTokenizer ||
        contents.contains("tokenizer.json")) {
        settings["tokenizer_class"] = family.tokenizerClass;
    } else {
        settings.emplace("tokenizer_class", "LlamaTokenizer");
    }
    // Before transformers 5 the plain class adds token types, which generate() refuses.
    settings.emplace("model_input_names", Json::array({"input_ids", "attention_mask"}));
    settings.erase("auto_map");
    contents[name] = dumpJson(settings, 2) + "\n";
}

} // namespace

BakedConfig bakedConfig(const Json& source, const ModelSpec& spec, const std::string& modelName,
                        bool mayCutContext) {
    const Family* family = findFamily(spec);
    if (family == nullptr) {
        throw InputError(concat(modelName, " has the architecture \"", spec.family,
                                "\", into which steering cannot be baked."),
                         "Choose a decoder, such as openai-community/gpt2.");
    }
    BakedConfig baked = family->modelClass == nullptr
                            ? asLlama(source, spec, modelName, mayCutContext)
                            : BakedConfig{.config = source};
    Json& config = baked.config;
    config["architectures"] = Json::array({baked.converted ? llamaClass : family->modelClass});
    if (spec.family != "gpt2") {
        config["attention_bias"] = true;
    }
    // The first points to code that is not copied, the second to a path on someone's machine.
    config.erase("auto_map");
    config.erase("_name_or_path");
    return baked;
}

std::map<std::string, std::string> companionFiles(const ModelFiles& files, const ModelSpec& spec,
                                                  const BakedConfig& baked,
                                                  const Progress& progress) {
    // Offline, each file that the cache knows nothing of would bring a warning of its own.
    bool unsure = false;
    const Progress quiet{progress.onStep, [&](const std::string& /*warning*/) { unsure = true; }};
    std::map<std::string, std::string> contents;
    for (const char* name : keptFiles) {
        if (const auto file = files.fetchIfPresent(name, quiet)) {
            contents[name] = readFile(*file);
        }
    }
    if (unsure) {
        progress.warn(concat("The hub cannot be asked, so the export has only those tokenizer and "
                             "licence files of ",
                             files.name(), " that are in the cache."));
    }
    if (baked.converted) {
        keepTokenizerClass(*findFamily(spec), contents);
    }
    return contents;
}

} // namespace headway
