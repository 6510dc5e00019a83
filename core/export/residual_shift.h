#pragma once

#include "core/model/decoder.h"

// What a shift of the heads, δ [L, H, d], adds to the residual stream. Results are [L, D]. The
// matrices are read from `weights`, the model's files, one at a time.

namespace headway {

/// W_O·δ.
Array projectedShift(const ModelSpec& spec, const std::vector<Path>& weights, const Array& shift,
                     const Progress& progress);

/// The biases of the attention output projections; zeros where the model has none.
Array outputBiases(const ModelSpec& spec, const std::vector<Path>& weights);

/// For a model with a norm N after that projection, where no one vector is added: the mean of
/// N(W_O·(x + δ)) − N(W_O·x) over the documents' tokens, with all earlier layers steered.
Array meanNormedShift(const Decoder& decoder, const std::vector<Path>& weights, const Array& shift,
                      const std::vector<TokenIds>& documents, const Progress& progress);

/// The norm of what rounding to `dtype` ("F16", "BF16") does to the biases, as a share of the norm
/// of what was `added` to them. It is 0 for another type, and infinite if one overflows.
double roundingShare(const Array& biases, const Array& added, const std::string& dtype);

bool isZero(std::span<const float> values);

inline bool hasOutputBias(const ModelSpec& spec) {
    return spec.attentionBias && !spec.plainAttentionOutput;
}

} // namespace headway
