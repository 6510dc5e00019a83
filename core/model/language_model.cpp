#include "core/model/language_model.h"

#include "core/base/error.h"
#include "core/base/fingerprint.h"
#include "core/base/format.h"
#include "core/base/json.h"
#include "core/hub/other_formats.h"
#include "core/hub/tokenizer_files.h"
#include "core/model/memory_need.h"
#include "core/model/model_text.h"

#include <algorithm>

namespace headway {
namespace {

/// `eos_token_id`, one id or a list, from the first of the files that gives it.
TokenIds readStopTokens(const std::vector<std::optional<Path>>& files) {
    TokenIds ids;
    for (const auto& file : files) {
        if (!file || !ids.empty()) {
            continue;
        }
        const Json config = readJsonFile(*file);
        // A lone number iterates as a list of one.
        for (const Json& id : config.contains("eos_token_id") ? config["eos_token_id"] : Json()) {
            if (id.is_number_integer()) {
                ids.push_back(id);
            }
        }
    }
    return ids;
}

} // namespace

TokenIds LanguageModel::encode(const std::string& text, const std::string& what,
                               SpecialTokens special) const {
    TokenIds ids = encodeWithin(tokenizer, text, special, what, context(), choice.name);
    requireKnown(ids, what);
    return ids;
}

void LanguageModel::requireKnown(const TokenIds& ids, const std::string& what) const {
    if (ids.empty()) {
        throw InputError(what + " comes to no tokens.",
                         "Check the text, the chat template and the model's tokenizer.");
    }
    const TokenId largest = *std::max_element(ids.begin(), ids.end());
    if (largest >= decoder.spec().vocabulary) {
        throw InputError(concat(what, " holds the token \"", tokenizer.decode({&largest, 1}),
                                "\", which the weights of ", choice.name, " do not cover."),
                         "Check that tokenizer.json and the weights belong to one model.");
    }
}

std::shared_ptr<const LanguageModel> loadModel(const ModelChoice& choice,
                                               const Progress& progress) {
    useThreads(choice.compute.threads);
    const ModelFiles files = ModelFiles::open(choice.name, choice.revision, progress);
    const Path config = fetchConfig(files, progress);
    const ModelSpec spec = readSpec(config, files.name());
    if (spec.encoder) {
        throw InputError(
            concat(choice.name, " is an encoder, which cannot write text or be steered."),
            "Choose a decoder, such as openai-community/gpt2.");
    }
    const std::vector<Path> tokenizerFiles = fetchTokenizer(files, progress);
    Tokenizer tokenizer = Tokenizer::load(tokenizerFiles.front());
    TokenIds stopTokens =
        readStopTokens({files.fetchIfPresent("generation_config.json", progress), config});
    files.fetchIfPresent("tokenizer_config.json", progress);
    files.fetchIfPresent("chat_template.jinja", progress);

    const Progress loading = requireMemory(config, choice, progress);
    Decoder decoder(spec, files.fetchWeights(loading), choice.compute, loading);
    Fingerprint fingerprint;
    fingerprint.add(readFile(config));
    for (const Path& file : tokenizerFiles) {
        fingerprint.add(readFile(file));
    }
    fingerprint.add(decoder.weightsFingerprint());
    return std::make_shared<LanguageModel>(LanguageModel{
        .choice = {files.name(), files.commit(), choice.compute},
        .fingerprint = fingerprint.hex(),
        .tokenizer = std::move(tokenizer),
        .decoder = std::move(decoder),
        .chatTemplate = ChatTemplate::load(files.folder()),
        .stopTokens = std::move(stopTokens),
    });
}

Tokenizer loadTokenizer(const ModelChoice& choice, const Progress& progress) {
    const ModelFiles files = ModelFiles::open(choice.name, choice.revision, progress);
    return Tokenizer::load(fetchTokenizer(files, progress).front());
}

} // namespace headway
