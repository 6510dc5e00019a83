#include "core/hub/model_list.h"

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/hub/hub_cache.h"
#include "core/hub/tokenizer_files.h"
#include "core/hub/weight_files.h"

#include <algorithm>

namespace headway {
namespace {

struct Suggestion {
    const char* modelType;
    ModelListing listing;
};

/// All are ungated. Sizes in round numbers are estimates.
std::vector<ModelListing> suggestedModels(const std::vector<std::string>& modelTypes) {
    const std::vector<Suggestion> suggestions{
        {"llama", {defaultModel, "Quick on a laptop, and tuned to answer questions", 269'060'552}},
        {"gpt2",
         {"openai-community/gpt2", "The model that most published results use", 548'105'171}},
        {"llama",
         {"HuggingFaceTB/SmolLM2-360M-Instruct", "Knows more than the default", 723'674'912}},
        {"llama",
         {"HuggingFaceTB/SmolLM2-1.7B-Instruct", "The strongest here, and the slowest",
          3'422'777'952}},
        {"gpt2",
         {"openai-community/gpt2-medium", "GPT-2 with 24 layers instead of 12", 1'520'000'000}},
        {"gpt2",
         {"openai-community/gpt2-large", "GPT-2 with 36 layers instead of 12", 3'247'000'000}},
        {"gpt2",
         {"distilbert/distilgpt2", "GPT-2 distilled to 6 layers, for quick trials", 352'824'413}},
        {"gpt_neox",
         {"EleutherAI/pythia-70m", "The smallest decoder here, from a suite made for research",
          166'029'852}},
        {"bert", {defaultEncoder, "The encoder that most results on bias use", 440'449'768}},
        {"roberta",
         {"FacebookAI/roberta-base", "An encoder like BERT, trained on more text", 498'818'054}},
        {"distilbert",
         {"distilbert/distilbert-base-uncased", "BERT distilled to 6 layers, for quick trials",
          267'954'768}},
        {"bert",
         {"sentence-transformers/all-MiniLM-L6-v2",
          "A small sentence encoder, with no masked-LM head", 90'868'376}},
        {"bert",
         {"princeton-nlp/mabel-bert-base-uncased", "BERT as MABEL's authors debiased it",
          438'000'000}},
    };
    std::vector<ModelListing> models;
    for (const Suggestion& suggestion : suggestions) {
        if (std::ranges::count(modelTypes, suggestion.modelType) > 0) {
            models.push_back(suggestion.listing);
        }
    }
    return models;
}

/// Empty if the config does not say.
std::string modelTypeIn(const Path& folder) {
    try {
        const Json config = readJsonFile(folder / "config.json");
        const auto type = config.find("model_type");
        return type != config.end() && type->is_string() ? type->get<std::string>() : "";
    } catch (const InputError&) {
        return {};
    }
}

} // namespace

std::vector<ModelListing> listModels(const std::vector<std::string>& modelTypes) {
    std::vector<ModelListing> models = suggestedModels(modelTypes);
    for (const std::string& name : cachedRepositories()) {
        const CachedRepository cache(name);
        const auto commit = cache.commitOf("main");
        if (!commit) {
            continue;
        }
        const Path folder = cache.snapshot(*commit);
        const auto bytes = weightBytesIn(folder);
        if (!bytes) {
            continue;
        }
        const bool cached = hasTokenizer(folder);
        if (const auto known = std::ranges::find(models, name, &ModelListing::name);
            known != models.end()) {
            known->bytes = *bytes;
            known->cached = cached;
        } else if (std::ranges::count(modelTypes, modelTypeIn(folder)) > 0) {
            models.push_back({name, "", *bytes, cached});
        }
    }
    return models;
}

} // namespace headway
