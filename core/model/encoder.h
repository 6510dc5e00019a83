#pragma once

#include "core/model/decoder.h"

namespace headway {

/// A masked position, and a token whose log-probability there is wanted.
struct MaskedTarget {
    std::int64_t row = 0; ///< Among all the tokens of the pass.
    TokenId id = 0;
};

/// What to read from one pass. A layer's state is its block's output; layers count from 0.
struct EncoderReading {
    bool heads = false;
    bool logits = false;
    std::vector<int> layers{};
    std::vector<MaskedTarget> targets{};
};

/// N counts the tokens of all the texts, in order. What was not asked for is empty.
struct EncoderResult {
    Array heads;  ///< [N, L, H, d]: the input of the output projections.
    Array logits; ///< [N, V]
    Array states; ///< [N, layers asked for, D]
    std::vector<float> logProbabilities;
};

/// A bidirectional transformer of any family that ModelSpec describes. It is immutable.
class Encoder {
public:
    struct Weights;

    Encoder(ModelSpec spec, std::shared_ptr<const Weights> weights, std::string fingerprint);

    /// Runs the texts as one packed batch, with no padding. It is fastest if texts of one length
    /// are neighbours. Logits and targets need a masked-LM head.
    EncoderResult forward(std::span<const TokenIds> texts, const EncoderReading& reading) const;

    bool hasMaskedHead() const;
    const Weights& weights() const { return *m_weights; }
    const ModelSpec& spec() const { return m_spec; }
    const std::string& weightsFingerprint() const { return m_fingerprint; }

private:
    ModelSpec m_spec;
    std::shared_ptr<const Weights> m_weights;
    std::string m_fingerprint;
};

} // namespace headway
