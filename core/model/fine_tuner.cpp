#include "core/model/fine_tuner.h"

#include "core/base/error.h"
#include "core/base/fingerprint.h"
#include "core/base/format.h"
#include "core/hub/model_files.h"
#include "core/model/adamw_torch.h"
#include "core/model/decoder_weights_torch.h"
#include "core/model/model_size.h"

#include <c10/core/GradMode.h>

#include <cmath>

namespace headway {

struct FineTuner::State {
    std::shared_ptr<Decoder::Weights> weights;
    AdamW optimiser;
    /// Of the original and every step, which is what the trained weights depend on.
    Fingerprint history;
};

FineTuner::FineTuner(const LanguageModel& model, const Progress& progress) : m_model(model) {
    const ModelSpec& spec = model.decoder.spec();
    const ModelFiles files = ModelFiles::open(model.choice.name, model.choice.revision, progress);
    Checkpoint checkpoint(files.fetchWeights(progress), spec.names.prefix);
    const Placement placement{placementFor(model.choice.compute).device, Precision::Float32, true};
    const auto weights = std::make_shared<Decoder::Weights>(spec, checkpoint, placement, progress);
    if (checkpoint.fingerprint() != model.decoder.weightsFingerprint()) {
        throw InputError(
            concat("The weights of ", model.choice.name, " changed after they were loaded."),
            "Probe the model again.");
    }
    m_state = std::make_unique<State>(
        State{weights, AdamW(weights->parameters.tensors), Fingerprint().add(model.fingerprint)});
}

FineTuner::~FineTuner() = default;

std::int64_t FineTuner::bytesNeeded(const ModelSpec& spec) {
    const std::int64_t tables =
        std::int64_t{spec.vocabulary} * spec.hidden * (spec.tiedEmbeddings ? 1 : 2);
    return 4 * std::int64_t{sizeof(float)} *
           (static_cast<std::int64_t>(blockElements(spec)) + tables);
}

double FineTuner::step(const std::vector<Continuation>& texts, double learningRate) {
    const c10::AutoGradMode tracked(true);
    TokenTree tree;
    for (const Continuation& text : texts) {
        queueContinuation(tree, text);
        m_state->history.add(text.first)
            .add(
                {reinterpret_cast<const char*>(text.ids.data()), std::span(text.ids).size_bytes()});
    }
    m_state->history.add(concat(learningRate));
    const at::Tensor loss =
        m_state->weights->run(m_model.decoder.spec(), tree.cache(), tree.queue())
            .logProbabilities.mean()
            .neg();
    loss.backward();
    const auto value = loss.item<double>();
    if (!std::isfinite(value)) {
        throw Error("The loss of fine-tuning is not finite.", "Lower the learning rate.");
    }
    if (!std::isfinite(m_state->optimiser.step(learningRate))) {
        throw Error("The gradient of fine-tuning is not finite.", "Lower the learning rate.");
    }
    return value;
}

LanguageModel FineTuner::finish() {
    LanguageModel tuned = m_model;
    tuned.fingerprint = tuned.decoder.m_fingerprint = m_state->history.hex();
    const auto weights = m_state->weights;
    m_state.reset();
    weights->freeze(placementFor(m_model.choice.compute));
    tuned.decoder.m_weights = weights;
    return tuned;
}

} // namespace headway
