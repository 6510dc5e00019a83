#include "core/model/fine_tuner.h"

#include "core/base/error.h"
#include "core/base/fingerprint.h"
#include "core/base/format.h"
#include "core/hub/model_files.h"
#include "core/model/decoder_weights_torch.h"

#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/linalg_vector_norm.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>

#include <cmath>

namespace headway {
namespace {

class AdamW {
public:
    explicit AdamW(std::vector<at::Tensor> parameters)
        : m_parameters(std::move(parameters)),
          m_steps(at::zeros({}, m_parameters.front().options())) {
        for (const at::Tensor& parameter : m_parameters) {
            m_means.push_back(at::zeros_like(parameter));
            m_squares.push_back(at::zeros_like(parameter));
            parameter.requires_grad_(true);
        }
    }

    /// Uses up the parameters' gradients.
    void step(double learningRate) {
        const c10::NoGradGuard plain;
        std::vector<at::Tensor> gradients;
        std::vector<at::Tensor> norms;
        for (const at::Tensor& parameter : m_parameters) {
            gradients.push_back(std::exchange(parameter.mutable_grad(), {}).contiguous());
            norms.push_back(at::linalg_vector_norm(gradients.back()));
        }
        const at::Tensor divisor = at::linalg_vector_norm(at::stack(norms)).clamp_min(1);
        m_steps.add_(1);
        at::_fused_adamw_(m_parameters, gradients, m_means, m_squares, {},
                          std::vector(m_parameters.size(), m_steps), learningRate, /*beta1=*/0.9,
                          /*beta2=*/0.999, /*weight_decay=*/0, /*eps=*/1e-8, /*amsgrad=*/false,
                          /*maximize=*/false, divisor);
    }

private:
    std::vector<at::Tensor> m_parameters;
    at::Tensor m_steps;
    std::vector<at::Tensor> m_means;
    std::vector<at::Tensor> m_squares;
};

} // namespace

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
    const Placement placement{placementFor(model.choice.compute).device, at::kFloat, true};
    const auto weights = std::make_shared<Decoder::Weights>(spec, checkpoint, placement, progress);
    if (checkpoint.fingerprint() != model.decoder.weightsFingerprint()) {
        throw InputError(
            concat("The weights of ", model.choice.name, " changed after they were loaded."),
            "Probe the model again.");
    }
    m_state = std::make_unique<State>(
        State{weights, AdamW(weights->parameters()), Fingerprint().add(model.fingerprint)});
}

FineTuner::~FineTuner() = default;

std::int64_t FineTuner::bytesNeeded(const ModelSpec& spec) {
    const std::int64_t attention =
        2 * std::int64_t{spec.grid.width} * (spec.grid.heads + spec.keyValueHeads);
    const std::int64_t mlp = spec.mlpWidth * (std::ssize(spec.names.mlpInput) + 1);
    const std::int64_t tables = std::int64_t{spec.vocabulary} * (spec.tiedEmbeddings ? 1 : 2);
    return 4 * std::int64_t{sizeof(float)} * spec.hidden *
           (spec.grid.layers * (attention + mlp) + tables);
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
    const auto value = loss.item<double>();
    if (!std::isfinite(value)) {
        throw Error("The loss of fine-tuning is not finite.", "Lower the learning rate.");
    }
    loss.backward();
    m_state->optimiser.step(learningRate);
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
