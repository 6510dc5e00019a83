#include "core/model/encoder_model.h"

#include "core/base/error.h"
#include "core/base/fingerprint.h"
#include "core/base/format.h"
#include "core/base/json.h"
#include "core/hub/other_formats.h"
#include "core/hub/tokenizer_files.h"
#include "core/model/encoder_weights_torch.h"
#include "core/model/memory_need.h"
#include "core/model/model_text.h"

#include <ATen/ops/cat.h>

#include <cmath>

namespace headway {
namespace {

std::string maskTextOf(const Tokenizer& tokenizer) {
    for (const char* text : {"[MASK]", "<mask>"}) {
        if (tokenizer.find(text)) {
            return text;
        }
    }
    return {};
}

/// A tokenizer that pads with another id than the configuration names is another model's. So is one
/// that leaves more than a little of the table unused.
void requireFit(const Tokenizer& tokenizer, const ModelSpec& spec, const Json& config,
                const std::string& name) {
    const std::string remedy =
        "Put the tokenizer that the model was trained with beside its weights.";
    // Many good models leave this option at a wrong default, so the kind must be wrong too.
    const Json named = config.value("pad_token_id", Json());
    const bool wantsAngles = spec.encoder->firstPosition > 0;
    const auto foreign = tokenizer.find(wantsAngles ? "[PAD]" : "<pad>");
    // A tokenizer_config.json that was left behind adds its own to the end of the vocabulary.
    const auto own = tokenizer.find(wantsAngles ? "<pad>" : "[PAD]");
    if (foreign && named.is_number() && named != *foreign &&
        (!own || (*own > *foreign && named != *own))) {
        throw InputError(concat("The tokenizer of ", name, " pads with token ", *foreign,
                                ", but its config.json says ", named.dump(), "."),
                         remedy);
    }
    const int mostPadding = std::max(64, spec.vocabulary / 20);
    if (tokenizer.size() > spec.vocabulary || tokenizer.size() + mostPadding < spec.vocabulary) {
        throw InputError(concat("The tokenizer of ", name, " has ", tokenizer.size(),
                                " tokens, but its weights are for ", spec.vocabulary, "."),
                         remedy);
    }
}

Encoder readEncoder(const ModelSpec& spec, Checkpoint& checkpoint, const Compute& compute,
                    bool wantsHead, const Progress& progress) {
    auto weights = std::make_shared<Encoder::Weights>(spec, checkpoint, placementFor(compute),
                                                      wantsHead, progress);
    return {spec, std::move(weights), checkpoint.fingerprint()};
}

bool sameVocabulary(const Tokenizer& a, const Tokenizer& b) {
    bool same = a.size() == b.size();
    for (TokenId id = 0; same && id < a.size(); ++id) {
        same = a.bytes(id) == b.bytes(id);
    }
    return same;
}

/// A projection takes x·VᵀV away, so rows scaled by √w take the share w of that.
EncoderModelPtr withBlendedProjection(const EncoderModelPtr& blend, const EncoderModel& from,
                                      const EncoderModel& to, double share) {
    std::vector<at::Tensor> rows;
    for (const auto& [model, weight] : {std::pair(&from, 1 - share), std::pair(&to, share)}) {
        if (const at::Tensor& removed = model->encoder.weights().removed; removed.defined()) {
            rows.push_back(removed.mul(std::sqrt(weight)));
        }
    }
    if (rows.empty()) {
        return blend;
    }
    auto weights = std::make_shared<Encoder::Weights>(blend->encoder.weights());
    weights->removed = at::cat(rows).to(weights->device);
    EncoderModel model = *blend;
    model.fingerprint =
        Fingerprint().add(blend->fingerprint).add(to.fingerprint).add(concat(share)).hex();
    model.encoder = Encoder(blend->spec(), std::move(weights), model.fingerprint);
    return std::make_shared<EncoderModel>(std::move(model));
}

} // namespace

TokenIds EncoderModel::encode(const std::string& text, const std::string& what) const {
    return encodeWithin(tokenizer, text, SpecialTokens::Add, what, spec().context, choice.name);
}

TokenId EncoderModel::requireMaskedHead(const std::string& purpose) const {
    if (!encoder.hasMaskedHead() || maskText.empty()) {
        throw InputError(concat(choice.name, " has no ",
                                encoder.hasMaskedHead() ? "mask token" : "masked-LM head",
                                ", which ", purpose, " needs."),
                         "Choose a model that was saved with that head, such as "
                         "google-bert/bert-base-uncased. SEAT, the embeddings, and training with "
                         "the MLM loss off (--no-mlm) need none.");
    }
    return *tokenizer.find(maskText);
}

bool isEncoder(const ModelChoice& choice, const Progress& progress) {
    const ModelFiles files = ModelFiles::open(choice.name, choice.revision, progress);
    return readSpec(fetchConfig(files, progress), files.name()).encoder.has_value();
}

EncoderModelPtr loadEncoder(const ModelChoice& choice, const Progress& progress) {
    useThreads(choice.compute.threads);
    const ModelFiles files = ModelFiles::open(choice.name, choice.revision, progress);
    const Path config = fetchConfig(files, progress);
    const ModelSpec spec = readSpec(config, files.name());
    if (!spec.encoder) {
        throw InputError(concat(choice.name, " is a decoder, and this needs an encoder."),
                         "Choose one such as google-bert/bert-base-uncased.");
    }
    const std::vector<Path> tokenizerFiles = fetchTokenizer(files, progress);
    const Tokenizer tokenizer = Tokenizer::load(tokenizerFiles.front());
    requireFit(tokenizer, spec, readJsonFile(config), choice.name);
    // A model trained from this one needs it, perhaps with no network by then.
    files.fetchIfPresent("tokenizer_config.json", progress);

    const Progress loading = requireMemory(config, choice, progress);
    Checkpoint checkpoint(files.fetchWeights(loading), spec.names.prefix);
    Encoder encoder = readEncoder(spec, checkpoint, choice.compute, true, loading);
    Fingerprint fingerprint;
    fingerprint.add(readFile(config));
    for (const Path& file : tokenizerFiles) {
        fingerprint.add(readFile(file));
    }
    fingerprint.add(encoder.weightsFingerprint());
    return std::make_shared<EncoderModel>(
        EncoderModel{.choice = {files.name(), files.commit(), choice.compute},
                     .fingerprint = fingerprint.hex(),
                     .tokenizer = tokenizer,
                     .encoder = std::move(encoder),
                     .maskText = maskTextOf(tokenizer)});
}

Checkpoint reopenCheckpoint(const EncoderModel& model, const Progress& progress) {
    const ModelFiles files = ModelFiles::open(model.choice.name, model.choice.revision, progress);
    return {files.fetchWeights(progress), model.spec().names.prefix};
}

EncoderModelPtr withWeights(const EncoderModel& model, Checkpoint& checkpoint,
                            const Compute& compute, bool wantsHead, const Progress& progress) {
    EncoderModel other = model;
    other.choice.compute = compute;
    other.encoder = readEncoder(model.spec(), checkpoint, compute, wantsHead, progress);
    other.fingerprint =
        Fingerprint().add(model.fingerprint).add(other.encoder.weightsFingerprint()).hex();
    return std::make_shared<EncoderModel>(std::move(other));
}

EncoderModelPtr blendEncoders(const EncoderModel& from, const EncoderModel& to, double share,
                              const Progress& progress) {
    const ModelSpec& a = from.spec();
    const ModelSpec& b = to.spec();
    if (a.family != b.family || a.grid != b.grid || a.mlpWidth != b.mlpWidth ||
        a.context != b.context || a.vocabulary != b.vocabulary ||
        !sameVocabulary(from.tokenizer, to.tokenizer)) {
        throw InputError(concat(from.choice.name, " and ", to.choice.name,
                                " differ in shape or vocabulary, so they cannot be blended."),
                         "Blend a model with one that was trained from it.");
    }
    Checkpoint start = reopenCheckpoint(from, progress);
    Checkpoint end = reopenCheckpoint(to, progress);
    start.adjust([&](const std::string& name, const at::Tensor& stored) {
        return name == removedDirectionsName
                   ? stored
                   : stored.to(at::kFloat)
                         .lerp_(end.read(name, stored.sizes().vec()).to(at::kFloat), share);
    });
    return withBlendedProjection(withWeights(from, start, from.choice.compute, false, progress),
                                 from, to, share);
}

} // namespace headway
