#include "core/tune/task_trainer.h"

#include "core/base/format.h"
#include "core/base/random.h"
#include "core/model/passes.h"
#include "core/model/trained_encoder_torch.h"
#include "core/tune/task_head_torch.h"

#include <ATen/ops/corrcoef.h>
#include <ATen/ops/stack.h>
#include <c10/core/GradMode.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace headway {
namespace {

struct EncodedRows {
    EncodedRows(const EncoderModel& base, const std::vector<TaskRow>& rows, TaskShape shape,
                const TuningRecipe& recipe, const Progress& progress)
        : examples(encodeRows(base, rows, shape, recipe.maxTokens, progress)) {
        Array values = Array::zeros({std::ssize(rows)});
        std::ranges::transform(rows, values.values.begin(),
                               [](const TaskRow& row) { return static_cast<float>(row.target); });
        targets = viewOf(values).clone().to(base.encoder.weights().device);
        if (recipe.frozen) {
            spans = mapExamples(examples, base.spec(), base.encoder.weights(), std::identity(),
                                "Reading the rows with the frozen encoder", progress);
        }
    }

    std::vector<TaskExample> examples;
    at::Tensor targets;
    /// What a frozen encoder gives, without dropout. It is worked out once.
    at::Tensor spans;
};

TaskHead startHead(const EncoderModel& base, const TaskData& data, std::uint64_t seed,
                   const Progress& progress) {
    Checkpoint checkpoint = reopenCheckpoint(base, progress);
    return TaskHead::start(base.spec(), checkpoint, data.shape,
                           std::max<std::int64_t>(1, std::ssize(data.labels)), seed,
                           base.encoder.weights().device);
}

at::Tensor summedLoss(const at::Tensor& logits, const at::Tensor& targets) {
    if (logits.size(1) == 1) {
        return logits.squeeze(1).sub(targets).square().sum();
    }
    return logits.log_softmax(1).gather(1, targets.to(at::kLong).unsqueeze(1)).sum().neg();
}

} // namespace

struct TaskTrainer::State {
    State(const EncoderModel& model, const TaskData& data, const TuningRows& rows,
          const TuningPlan& chosen, const Progress& progress)
        : base(model), plan(chosen), train(base, rows.train, data.shape, plan.recipe, progress),
          select(base, rows.select, data.shape, plan.recipe, progress),
          head(startHead(base, data, plan.seed, progress)),
          encoder(base, head.parameters(), plan.recipe.frozen, plan.passTokens, progress) {}

    const EncoderModel& base;
    TuningPlan plan;
    EncodedRows train;
    EncodedRows select;
    TaskHead head;
    TrainedEncoder encoder;

    std::int64_t epoch = -1;
    std::vector<std::int64_t> shuffled; ///< For that epoch.
};

TaskTrainer::TaskTrainer(const EncoderModel& base, const TaskData& data, const TuningRows& rows,
                         const TuningPlan& plan, const Progress& progress)
    : m_state(std::make_unique<State>(base, data, rows, plan, progress)) {}

TaskTrainer::~TaskTrainer() = default;

std::vector<std::int64_t> TaskTrainer::batchOf(std::int64_t step) const {
    State& state = *m_state;
    const TuningRecipe& recipe = state.plan.recipe;
    const std::int64_t rows = std::ssize(state.train.examples);
    const std::int64_t perEpoch = recipe.stepsPerEpoch(rows);
    if (state.epoch != step / perEpoch) {
        state.epoch = step / perEpoch;
        state.shuffled.resize(rows);
        std::iota(state.shuffled.begin(), state.shuffled.end(), 0);
        Random(state.plan.seed, concat("epoch ", state.epoch)).shuffle(state.shuffled);
    }
    const std::int64_t begin = step % perEpoch * recipe.batch;
    return {state.shuffled.begin() + begin,
            state.shuffled.begin() + std::min(begin + recipe.batch, rows)};
}

double TaskTrainer::differentiate(std::int64_t step, const std::function<void()>& pause) {
    const c10::AutoGradMode tracked(true);
    State& state = *m_state;
    const EncodedRows& train = state.train;
    state.encoder.optimiser().forgetGradients();

    const std::vector<std::int64_t> batch = batchOf(step);
    Random random(state.plan.seed, concat("step ", step));
    std::vector<std::uint64_t> batchKeys(batch.size());
    std::ranges::generate(batchKeys, [&] { return random.next(); });
    std::vector<std::int64_t> lengths(batch.size());
    std::ranges::transform(batch, lengths.begin(),
                           [&](auto row) { return std::ssize(train.examples[row].ids); });

    at::Tensor mean = train.targets.new_zeros({}, at::kFloat);
    for (std::vector<std::int64_t>& places : passesByLength(lengths, state.encoder.passTokens())) {
        std::vector<std::uint64_t> keys;
        keys.reserve(places.size());
        for (std::int64_t& place : places) {
            keys.push_back(batchKeys[place]);
            place = batch[place];
        }
        const at::Tensor index = indexTensor(places, train.targets.device());
        const at::Tensor spans =
            train.spans.defined()
                ? train.spans.index_select(0, index)
                : readSpans(train.examples, places, keys, [&](const EncoderPass& pass) {
                      return state.encoder.run(pass, pause);
                  });
        const at::Tensor part =
            summedLoss(state.head.logits(spans, keys), train.targets.index_select(0, index))
                .div(std::ssize(batch));
        mean.add_(part.detach());
        part.backward();
    }
    return mean.item<double>();
}

double TaskTrainer::selectScore(const Progress& progress) const {
    const c10::NoGradGuard forgetful;
    const State& state = *m_state;
    const EncodedRows& select = state.select;
    const auto classify = [&](const at::Tensor& spans) { return state.head.logits(spans, {}); };
    const at::Tensor logits =
        select.spans.defined()
            ? classify(select.spans)
            : mapExamples(select.examples, state.base.spec(), state.encoder.weights(), classify,
                          "Scoring the epoch", progress);
    if (logits.size(1) > 1) {
        return logits.argmax(1).eq(select.targets).to(at::kDouble).mean().item<double>();
    }
    const double r =
        logits.size(0) > 1
            ? at::corrcoef(at::stack({logits.squeeze(1), select.targets}).to(at::kDouble))[0][1]
                  .item<double>()
            : 0;
    return std::isfinite(r) ? r : 0;
}

double TaskTrainer::update(double learningRate) {
    return m_state->encoder.optimiser().step(learningRate);
}

void TaskTrainer::save(const Path& file, const std::string& note) const {
    m_state->encoder.save(file, note);
}

std::string TaskTrainer::restore(const Path& file) {
    return m_state->encoder.restore(file);
}

void TaskTrainer::writeWeights(const Path& file, const Progress& progress) const {
    const TrainedEncoder& encoder = m_state->encoder;
    const WeightNames& names = encoder.spec().names;
    const at::Tensor& removed = encoder.weights().removed;
    std::map<std::string, at::Tensor> tensors = m_state->head.named(removed);
    if (removed.defined()) {
        tensors[removedDirectionsName] = removed;
    }
    Checkpoint checkpoint = reopenCheckpoint(m_state->base, progress);
    for (const auto& [name, written] : checkpoint.namesToWrite()) {
        if (name.starts_with("embeddings.") || name.starts_with(names.blocks)) {
            tensors[names.prefix + name] = encoder.current(checkpoint, name);
        }
    }
    // Of two tied tables, the base may hold only its masked-LM head's.
    if (const std::string tokens = names.tokens + ".weight"; !checkpoint.has(tokens)) {
        tensors[names.prefix + tokens] = encoder.weights().tokens.detach();
    }
    writeModelWeights(std::move(tensors), file);
}

} // namespace headway
