#pragma once

#include "core/base/array.h"
#include "core/base/progress.h"
#include "core/model/compute.h"
#include "core/model/kv_cache.h"
#include "core/model/spec.h"
#include "core/text/token.h"

#include <memory>
#include <span>

namespace headway {

/// How many tokens a long job puts in one pass: enough for full-speed matrix products, and few
/// enough that it yields often.
inline constexpr std::int64_t tokensPerPass = 512;

/// One token of a pass, with what to add to it and what to read from it.
struct PassToken {
    TokenId id = 0;
    Slot slot = noSlot;
    /// [L, H, d], added to the input of each layer's attention output projection; or [L, D], added
    /// to each block's output, as llama.cpp adds a control vector. May be null.
    const Array* shift = nullptr;
    bool readHeads = false;
    bool readLogits = false;
    /// Tokens whose log-probability after this one is wanted, without the cost of all the logits.
    TokenIds targets{};
    bool readHidden = false;
    bool readResidual = false;
};

/// Each has one row per token that asked for it, in the order of the pass.
struct PassResult {
    Array heads;  ///< [n, L, H, d]: the input of the output projections, after any shift.
    Array logits; ///< [n, V]
    /// One for each target.
    std::vector<float> logProbabilities{};
    Array hidden{};   ///< [n, D]: the last layer's state, after a decoder's final norm.
    Array residual{}; ///< [n, L, D]: each block's output, after any shift.
};

/// A causal transformer of any family that ModelSpec describes. It is immutable: all that changes
/// between passes is in the caller's KvCache.
class Decoder {
public:
    Decoder(const ModelSpec& spec, const std::vector<Path>& weightFiles, const Compute& compute,
            const Progress& progress);

    /// Runs the tokens as one packed batch, and stores their keys and values in their slots.
    PassResult forward(KvCache& cache, std::span<const PassToken> tokens) const;

    const ModelSpec& spec() const { return m_spec; }
    const std::string& weightsFingerprint() const { return m_fingerprint; }

    /// Internal to core: see decoder_weights_torch.h.
    struct Weights;
    const Weights& weights() const { return *m_weights; }

private:
    friend class FineTuner;
    ModelSpec m_spec;
    std::shared_ptr<const Weights> m_weights;
    std::string m_fingerprint;
};

} // namespace headway
