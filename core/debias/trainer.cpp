#include "core/debias/trainer.h"

#include "core/base/random.h"
#include "core/debias/losses_torch.h"
#include "core/model/passes.h"
#include "core/model/trained_encoder_torch.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

#include <algorithm>

namespace headway {
namespace {

using Pause = std::function<void()>;

/// Some of a batch's texts, by length.
struct Pass {
    std::vector<std::int64_t> members; ///< Their places in the batch.
    std::vector<TokenIds> texts;
    std::vector<std::uint64_t> dropoutKeys;
    /// The first token of each text, or else the picked tokens with what they should be.
    std::vector<std::int64_t> rows;
    std::vector<std::int64_t> targets;
};

/// The first pass is the fullest.
std::vector<Pass> splitIntoPasses(const std::vector<TrainingText>& texts, std::int64_t mostTokens) {
    std::vector<std::int64_t> lengths(texts.size());
    std::ranges::transform(texts, lengths.begin(),
                           [](const auto& text) { return std::ssize(text.ids); });
    std::vector<Pass> passes;
    for (std::vector<std::int64_t>& members : passesByLength(lengths, mostTokens)) {
        Pass& pass = passes.emplace_back();
        pass.members = std::move(members);
        std::int64_t tokens = 0;
        for (const std::int64_t member : pass.members) {
            const TrainingText& text = texts[member];
            pass.texts.push_back(text.ids);
            if (text.dropoutKey) {
                pass.dropoutKeys.push_back(*text.dropoutKey);
            }
            if (text.targets.empty()) {
                pass.rows.push_back(tokens);
            }
            for (const MaskedTarget& target : text.targets) {
                pass.rows.push_back(tokens + target.row);
                pass.targets.push_back(target.id);
            }
            tokens += std::ssize(text.ids);
        }
    }
    return passes;
}

Linear newLayer(const Array& weight, const Compute& compute) {
    return {viewOf(weight).clone(), at::zeros({weight.shape[0]}, at::kFloat),
            placementFor(compute).forTraining()};
}

std::optional<double> valueOf(const at::Tensor& loss) {
    return loss.defined() ? std::optional(loss.item<double>()) : std::nullopt;
}

} // namespace

Projection Projection::random(int width, std::uint64_t seed) {
    constexpr double spread = 0.02;
    Random random(seed, "projection");
    Projection layers{Array::zeros({width, width}), Array::zeros({width, width})};
    for (Array* layer : {&layers.first, &layers.second}) {
        std::generate(layer->values.begin(), layer->values.end(),
                      [&] { return static_cast<float>(spread * random.normal()); });
    }
    return layers;
}

struct MabelTrainer::State {
    State(const EncoderModel& base, const MabelRecipe& chosen, const Projection& projection,
          int tokens, const Progress& progress)
        : recipe(chosen), first(newLayer(projection.first, base.choice.compute)),
          second(newLayer(projection.second, base.choice.compute)),
          encoder(base, {first.weight(), *first.bias(), second.weight(), *second.bias()},
                  /*frozen=*/false, tokens, progress) {}

    /// The final states of the pass's rows.
    at::Tensor run(const Pass& pass, const Pause& pause) const {
        return encoder.run(
            {.texts = pass.texts, .dropoutKeys = pass.dropoutKeys, .outputRows = pass.rows}, pause);
    }

    /// Gradient caching (Gao et al., 2021): the losses need every sentence's state at once, but
    /// only the first pass keeps its activations. The others are run again, with the same dropout,
    /// once the gradients of their states are known.
    SentenceLosses differentiateSentences(const MabelBatch& batch, const Pause& pause) const {
        const std::vector<Pass> passes = splitIntoPasses(batch.sentences, encoder.passTokens());
        std::vector<at::Tensor> states(passes.size());
        for (std::size_t i = 1; i < passes.size(); ++i) {
            const c10::NoGradGuard forgetful;
            states[i] = run(passes[i], pause).detach().requires_grad_(true);
        }
        states[0] = run(passes[0], pause);

        std::vector<std::int64_t> rowOf(batch.sentences.size());
        std::int64_t row = 0;
        for (const Pass& pass : passes) {
            for (const std::int64_t member : pass.members) {
                rowOf[member] = row++;
            }
        }
        const at::Tensor all =
            at::cat(states).index_select(0, indexTensor(rowOf, states[0].device()));
        SentenceLosses losses = sentenceLosses(second(first(all).tanh()), batch, recipe);
        losses.weighted.backward();
        for (std::size_t i = 1; i < passes.size(); ++i) {
            run(passes[i], pause).backward(states[i].grad());
        }
        return losses;
    }

    /// The mean over all the picked tokens.
    at::Tensor differentiateMasked(const MabelBatch& batch, const Pause& pause) const {
        double picked = 0;
        for (const TrainingText& text : batch.masked) {
            picked += static_cast<double>(text.targets.size());
        }
        at::Tensor mean = at::zeros({}, at::device(encoder.weights().device));
        for (const Pass& pass : splitIntoPasses(batch.masked, encoder.passTokens())) {
            const at::Tensor targets = indexTensor(pass.targets, encoder.weights().device);
            const at::Tensor part = encoder.weights()
                                        .maskedLogits(encoder.spec(), run(pass, pause))
                                        .log_softmax(1)
                                        .gather(1, targets.unsqueeze(1))
                                        .sum()
                                        .div(-picked);
            mean.add_(part.detach());
            part.mul(recipe.lambda).backward();
        }
        return mean;
    }

    MabelRecipe recipe;
    Linear first;
    Linear second;
    TrainedEncoder encoder;
};

MabelTrainer::MabelTrainer(const EncoderModel& base, const MabelRecipe& recipe,
                           const Projection& projection, int passTokens, const Progress& progress)
    : m_state(std::make_unique<State>(base, recipe, projection, passTokens, progress)) {}

MabelTrainer::~MabelTrainer() = default;

std::int64_t MabelTrainer::weightBytes(const ModelSpec& spec) {
    return TrainedEncoder::weightBytes(spec);
}

std::int64_t MabelTrainer::bytesNeeded(const ModelSpec& spec, int passTokens) {
    return TrainedEncoder::bytesNeeded(spec, passTokens);
}

StepLosses MabelTrainer::differentiate(const MabelBatch& batch, const Pause& pause) {
    const c10::AutoGradMode tracked(true);
    const MabelRecipe& recipe = m_state->recipe;
    m_state->encoder.optimiser().forgetGradients();
    const SentenceLosses sentences = recipe.contrastive || recipe.alignment
                                         ? m_state->differentiateSentences(batch, pause)
                                         : SentenceLosses();
    const at::Tensor masked = recipe.mlm && !batch.masked.empty()
                                  ? m_state->differentiateMasked(batch, pause)
                                  : at::Tensor();
    // Only now, since reading a number makes a GPU finish all that is queued.
    StepLosses losses;
    losses.contrastive = valueOf(sentences.contrastive);
    losses.alignment = valueOf(sentences.alignment);
    losses.mlm = valueOf(masked);
    losses.total = valueOf(sentences.weighted).value_or(0) + recipe.lambda * losses.mlm.value_or(0);
    return losses;
}

std::map<std::string, Array> MabelTrainer::gradients() const {
    return m_state->encoder.gradients();
}

double MabelTrainer::update(double learningRate) {
    return m_state->encoder.optimiser().step(learningRate);
}

void MabelTrainer::save(const Path& file, const std::string& note) const {
    m_state->encoder.save(file, note);
}

std::string MabelTrainer::restore(const Path& file) {
    return m_state->encoder.restore(file);
}

EncoderModelPtr MabelTrainer::model(const Progress& progress) const {
    return m_state->encoder.model(progress);
}

void MabelTrainer::writeWeights(const Path& file, const Progress& progress) const {
    m_state->encoder.writeWeights(file, progress);
}

} // namespace headway
