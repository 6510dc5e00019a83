#pragma once

#include "core/model/encoder_weights_torch.h"
#include "core/tune/examples.h"

namespace headway {

using RunEncoder = std::function<at::Tensor(const EncoderPass&)>;

/// [n, spans, D]: what a head reads of the examples at `places`, from one pass. `keys` draw their
/// dropout, and are empty for none.
at::Tensor readSpans(const std::vector<TaskExample>& examples,
                     const std::vector<std::int64_t>& places, std::span<const std::uint64_t> keys,
                     const RunEncoder& run);

/// Has `onPass` turn the spans of each pass into one row for each of its examples, and returns the
/// rows in the order of the examples. No result depends on that order.
at::Tensor mapExamples(const std::vector<TaskExample>& examples, const ModelSpec& spec,
                       const Encoder::Weights& weights,
                       const std::function<at::Tensor(const at::Tensor&)>& onPass,
                       const std::string& stage, const Progress& progress);

/// The family's sequence classifier; or the pronoun scorer, which takes the dot product of a linear
/// map of the pronoun with A, with B and, for neither, with the first token.
class TaskHead {
public:
    /// A new one, as transformers starts it, on the pooler of `base` if the family uses that. The
    /// pronoun scorer starts as the identity: by likeness.
    static TaskHead start(const ModelSpec& spec, Checkpoint& base, TaskShape shape,
                          std::int64_t outputs, std::uint64_t seed, at::Device device);
    /// Nothing if the checkpoint has none.
    static std::optional<TaskHead> read(const ModelSpec& spec, Checkpoint& checkpoint,
                                        at::Device device);

    bool scoresMentions() const { return m_tensors.size() == 2; }
    std::int64_t outputs() const { return scoresMentions() ? 3 : m_tensors.back().size(0); }
    const std::vector<at::Tensor>& parameters() const { return m_tensors; }
    /// By the names to write, with the encoder's removed directions folded in.
    std::map<std::string, at::Tensor> named(const at::Tensor& removed) const;

    /// [n, spans, D] to [n, outputs]. `keys` are as for readSpans.
    at::Tensor logits(const at::Tensor& spans, std::span<const std::uint64_t> keys) const;

private:
    TaskHead(const ModelSpec& spec, std::vector<at::Tensor> tensors, at::Device device);

    ClassifierSpec m_spec;
    std::string m_prefix;
    /// The dense layer's weight and bias, and then the output layer's.
    std::vector<at::Tensor> m_tensors;
};

} // namespace headway
