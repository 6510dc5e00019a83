#include "core/model/dropout_torch.h"

#include "core/base/format.h"
#include "core/base/random.h"

#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>

#include <cmath>

namespace headway {

at::Tensor dropOut(const at::Tensor& x, std::span<const std::uint64_t> keys, int site,
                   double share) {
    if (keys.empty() || share == 0) {
        return x;
    }
    // Each draw of 64 bits decides four values.
    constexpr std::int64_t valuesPerDraw = 4;
    const auto threshold = static_cast<std::uint64_t>(std::lround(share * 0x10000));
    const auto factor = static_cast<float>(1 / (1 - share));
    const std::string purpose = concat("dropout ", site);
    const std::int64_t width = x.numel() / x.size(0);
    const at::Tensor mask = at::empty(x.sizes(), at::kFloat);
    float* values = mask.data_ptr<float>();
    at::parallel_for(0, x.size(0), 64, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t row = begin; row < end; ++row) {
            Random random(keys[row], purpose);
            std::uint64_t bits = 0;
            for (std::int64_t i = 0; i < width; ++i, bits >>= 16U) {
                if (i % valuesPerDraw == 0) {
                    bits = random.next();
                }
                values[row * width + i] =
                    factor * static_cast<float>((bits & 0xffffU) >= threshold);
            }
        }
    });
    return x.mul(mask.to(x.device()));
}

} // namespace headway
