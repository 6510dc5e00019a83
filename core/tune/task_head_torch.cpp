#include "core/tune/task_head_torch.h"

#include "core/base/random.h"
#include "core/model/dropout_torch.h"
#include "core/model/passes.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace headway {
namespace {

constexpr const char* pronounLayer = "pronoun_scorer";

/// The encoder's own count up from -1.
enum DropoutSite : std::int8_t { HeadInput = -2, HeadMiddle = -3 };

at::Tensor randomWeight(const Shape& shape, Random random) {
    constexpr double spread = 0.02;
    Array weight = Array::zeros(shape);
    std::ranges::generate(weight.values,
                          [&] { return static_cast<float>(spread * random.normal()); });
    return viewOf(weight).clone();
}

std::vector<at::Tensor> readLayer(Checkpoint& checkpoint, const std::string& name, std::int64_t out,
                                  std::int64_t in) {
    const at::Tensor weight = checkpoint.read(name + ".weight", {out, in});
    return {weight, checkpoint.read(name + ".bias", {weight.size(0)})};
}

} // namespace

at::Tensor readSpans(const std::vector<TaskExample>& examples,
                     const std::vector<std::int64_t>& places, std::span<const std::uint64_t> keys,
                     const RunEncoder& run) {
    std::vector<TokenIds> texts;
    std::vector<std::int64_t> secondStarts;
    // For each token that is read: its row in the pass, its span, and its share of that.
    std::vector<std::int64_t> rows;
    std::vector<std::int64_t> owners;
    Array shares;
    std::int64_t tokens = 0;
    std::int64_t spans = 0;
    bool hasSecond = false;
    for (const std::int64_t place : places) {
        const TaskExample& example = examples[place];
        texts.push_back(example.ids);
        secondStarts.push_back(example.secondStart);
        hasSecond = hasSecond || example.secondStart < std::ssize(example.ids);
        for (const auto& [begin, end] : example.spans) {
            for (std::int64_t token = begin; token < end; ++token) {
                rows.push_back(tokens + token);
                owners.push_back(spans);
                shares.values.push_back(1 / static_cast<float>(end - begin));
            }
            ++spans;
        }
        tokens += std::ssize(example.ids);
    }
    shares.shape = {std::ssize(rows), 1};
    if (!hasSecond) {
        secondStarts.clear();
    }
    const at::Tensor states = run(
        {.texts = texts, .dropoutKeys = keys, .secondStarts = secondStarts, .outputRows = rows});
    const at::Device device = states.device();
    return at::zeros({spans, states.size(1)}, states.options())
        .index_add(0, indexTensor(owners, device), states.mul(viewOf(shares).clone().to(device)))
        .view({std::ssize(places), -1, states.size(1)});
}

at::Tensor mapExamples(const std::vector<TaskExample>& examples, const ModelSpec& spec,
                       const Encoder::Weights& weights,
                       const std::function<at::Tensor(const at::Tensor&)>& onPass,
                       const std::string& stage, const Progress& progress) {
    std::vector<std::int64_t> order(examples.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](auto a, auto b) { return examples[a] < examples[b]; });
    std::vector<std::int64_t> lengths(order.size());
    std::ranges::transform(order, lengths.begin(),
                           [&](auto i) { return std::ssize(examples[i].ids); });

    ProgressStep step{stage, 0, std::reduce(lengths.begin(), lengths.end())};
    at::Tensor all;
    for (std::vector<std::int64_t>& places : passesByLength(lengths, tokensPerPass)) {
        progress.step(step);
        for (std::int64_t& place : places) {
            step.done += lengths[place];
            place = order[place];
        }
        const at::Tensor part =
            onPass(readSpans(examples, places, {},
                             [&](const EncoderPass& pass) { return weights.run(spec, pass); }));
        if (!all.defined()) {
            Shape shape = part.sizes().vec();
            shape.front() = std::ssize(examples);
            all = at::empty(shape, part.options());
        }
        all.index_copy_(0, indexTensor(places, part.device()), part);
    }
    return all;
}

TaskHead::TaskHead(const ModelSpec& spec, std::vector<at::Tensor> tensors, at::Device device)
    : m_spec(spec.encoder->classifier), m_prefix(spec.names.prefix), m_tensors(std::move(tensors)) {
    for (at::Tensor& tensor : m_tensors) {
        tensor = tensor.to(device, at::kFloat);
    }
}

TaskHead TaskHead::start(const ModelSpec& spec, Checkpoint& base, TaskShape shape,
                         std::int64_t outputs, std::uint64_t seed, at::Device device) {
    const std::int64_t width = spec.hidden;
    if (shape == TaskShape::Mentions) {
        return {spec, {at::eye(width), at::zeros({width})}, device};
    }
    const ClassifierSpec& names = spec.encoder->classifier;
    std::vector<at::Tensor> tensors =
        names.denseIsPooler && base.has(names.dense + ".weight")
            ? readLayer(base, names.dense, width, width)
            : std::vector{randomWeight({width, width}, {seed, "dense layer"}), at::zeros({width})};
    tensors.push_back(randomWeight({outputs, width}, {seed, "output layer"}));
    tensors.push_back(at::zeros({outputs}));
    return {spec, std::move(tensors), device};
}

std::optional<TaskHead> TaskHead::read(const ModelSpec& spec, Checkpoint& checkpoint,
                                       at::Device device) {
    const ClassifierSpec& names = spec.encoder->classifier;
    if (checkpoint.has(std::string(pronounLayer) + ".weight")) {
        return TaskHead(spec, readLayer(checkpoint, pronounLayer, spec.hidden, spec.hidden),
                        device);
    }
    if (!checkpoint.has(names.dense + ".weight") || !checkpoint.has(names.output + ".weight")) {
        return std::nullopt;
    }
    std::vector<at::Tensor> tensors = readLayer(checkpoint, names.dense, spec.hidden, spec.hidden);
    std::ranges::move(readLayer(checkpoint, names.output, -1, spec.hidden),
                      std::back_inserter(tensors));
    return TaskHead(spec, std::move(tensors), device);
}

std::map<std::string, at::Tensor> TaskHead::named(const at::Tensor& removed) const {
    const std::string classifierDense = (m_spec.denseIsPooler ? m_prefix : "") + m_spec.dense;
    const std::string dense = scoresMentions() ? pronounLayer : classifierDense;
    std::map<std::string, at::Tensor> tensors{
        {dense + ".weight", projectOut(m_tensors[0].detach(), removed)},
        {dense + ".bias", m_tensors[1].detach()}};
    if (!scoresMentions()) {
        tensors[m_spec.output + ".weight"] = m_tensors[2].detach();
        tensors[m_spec.output + ".bias"] = m_tensors[3].detach();
    }
    return tensors;
}

at::Tensor TaskHead::logits(const at::Tensor& spans, std::span<const std::uint64_t> keys) const {
    const auto dense = [&](const at::Tensor& x) {
        return at::linear(x, m_tensors[0], m_tensors[1]);
    };
    if (scoresMentions()) {
        const std::array<std::int64_t, 3> candidates{2, 3, 0};
        return spans.index_select(1, indexTensor(candidates, spans.device()))
            .bmm(dense(spans.select(1, 1)).unsqueeze(2))
            .squeeze(2)
            .div(std::sqrt(spans.size(2)));
    }
    const at::Tensor middle =
        dense(dropOut(spans.select(1, 0), keys, HeadInput, m_spec.dropsInput ? m_spec.dropout : 0));
    return at::linear(
        dropOut(m_spec.tanh ? middle.tanh() : middle.relu(), keys, HeadMiddle, m_spec.dropout),
        m_tensors[2], m_tensors[3]);
}

} // namespace headway
