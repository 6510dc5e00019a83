#pragma once

#include <ATen/core/Tensor.h>

#include <span>

namespace headway {

/// Dropout whose mask for x[i] depends only on keys[i] and `site`, the place in the model. A text
/// is then dropped alike however it is batched and whenever it is run again, which gradient
/// caching and resuming rely on. With no keys it does nothing.
at::Tensor dropOut(const at::Tensor& x, std::span<const std::uint64_t> keys, int site,
                   double share);

} // namespace headway
