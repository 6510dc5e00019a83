#pragma once

#include "core/debias/batches.h"

#include <ATen/core/Tensor.h>

namespace headway {

/// The losses on sentence vectors. One that is switched off is undefined.
struct SentenceLosses {
    at::Tensor contrastive;
    at::Tensor alignment;
    at::Tensor weighted; ///< Their part of the total.
};

/// `vectors` has one row for each of the batch's sentences.
SentenceLosses sentenceLosses(const at::Tensor& vectors, const MabelBatch& batch,
                              const MabelRecipe& recipe);

} // namespace headway
