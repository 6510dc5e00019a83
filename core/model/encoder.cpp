#include "core/model/encoder.h"

#include "core/base/random.h"
#include "core/model/dropout_torch.h"
#include "core/model/encoder_weights_torch.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>
#include <c10/core/InferenceMode.h>

#include <algorithm>

namespace headway {
namespace {

/// Where a block drops values. Each draws its own masks.
enum DropoutSite { AttentionWeights, AttentionOutput, MlpOutput, SitesPerLayer };

/// A pass's texts, regrouped as the tensors need them.
struct PassLayout {
    PassLayout(const EncoderPass& pass, const EncoderSpec& spec) {
        // Where positions start late, the token before that is padding, which takes no position.
        const int padding = spec.firstPosition - 1;
        for (std::size_t i = 0; i < pass.texts.size(); ++i) {
            const TokenIds& text = pass.texts[i];
            if (lengths.empty() || lengths.back() != std::ssize(text)) {
                lengths.push_back(std::ssize(text));
                tokenCounts.push_back(0);
            }
            tokenCounts.back() += std::ssize(text);
            int position = spec.firstPosition;
            for (const TokenId id : text) {
                ids.push_back(id);
                positions.push_back(id == padding ? padding : position++);
            }
            if (!pass.secondStarts.empty()) {
                segments.resize(segments.size() + pass.secondStarts[i], 0);
                segments.resize(ids.size(), 1);
            }
            if (!pass.dropoutKeys.empty()) {
                Random random(pass.dropoutKeys[i], "tokens");
                std::generate_n(std::back_inserter(tokenKeys), text.size(),
                                [&] { return random.next(); });
            }
        }
    }

    std::vector<std::int64_t> ids, positions, segments;
    /// For each run of texts of one length.
    std::vector<std::int64_t> lengths, tokenCounts;
    std::vector<std::uint64_t> tokenKeys;
};

/// Each text's attention over itself: [N, 3·H·d] to [N, H·d].
at::Tensor attend(const at::Tensor& queryKeyValue, const ModelSpec& spec, int layer,
                  const PassLayout& layout, const EncoderPass& pass) {
    std::span<const std::uint64_t> keys = pass.dropoutKeys;
    const HeadGrid& grid = spec.grid;
    std::vector<at::Tensor> runs = queryKeyValue.split_with_sizes(layout.tokenCounts);
    for (std::size_t run = 0; run < runs.size(); ++run) {
        // Queries, keys and values, each [texts, H, T, d].
        const std::vector<at::Tensor> parts =
            runs[run]
                .view({-1, layout.lengths[run], 3, grid.heads, grid.width})
                .permute({2, 0, 3, 1, 4})
                .contiguous()
                .unbind();
        const std::size_t keyCount = keys.empty() ? 0 : parts[0].size(0);
        const at::Tensor weights =
            dropOut(parts[0].matmul(parts[1].mT()).mul(spec.attentionScale[layer]).softmax(-1),
                    keys.first(keyCount), layer * SitesPerLayer + AttentionWeights,
                    spec.encoder->attentionDropout);
        keys = keys.subspan(keyCount);
        if (pass.onAttention) {
            pass.onAttention(layer, weights);
        }
        runs[run] = weights.matmul(parts[2]).transpose(1, 2).reshape({-1, spec.hidden});
    }
    return at::cat(runs);
}

} // namespace

at::Tensor Encoder::Weights::run(const ModelSpec& spec, const EncoderPass& pass) const {
    const EncoderSpec& encoder = *spec.encoder;
    PassLayout layout(pass, encoder);
    const auto drop = [&](const at::Tensor& values, int site) {
        return dropOut(values, layout.tokenKeys, site, encoder.hiddenDropout);
    };

    // The residual stream, [N, D].
    at::Tensor x = tokens.index_select(0, indexTensor(layout.ids, device)).to(at::kFloat);
    if (segments.defined()) {
        x = x.add(layout.segments.empty()
                      ? segments[0]
                      : segments.index_select(0, indexTensor(layout.segments, device)));
    }
    x = x.add(positions.index_select(0, indexTensor(layout.positions, device)));
    x = drop(normalise(x, embeddingNorm, spec), -1);

    const int lastLayer = pass.lastLayer.value_or(spec.grid.layers - 1);
    for (int layer = 0; layer <= lastLayer; ++layer) {
        const BlockWeights& block = blocks[layer];
        at::Tensor heads = attend(block.queryKeyValue(x), spec, layer, layout, pass);
        if (layer == lastLayer && pass.outputRows) {
            const at::Tensor rows = indexTensor(*pass.outputRows, device);
            x = x.index_select(0, rows);
            heads = heads.index_select(0, rows);
            const std::vector<std::uint64_t> all = std::exchange(layout.tokenKeys, {});
            for (std::size_t i = 0; i < pass.outputRows->size() && !all.empty(); ++i) {
                layout.tokenKeys.push_back(all[(*pass.outputRows)[i]]);
            }
        }
        at::Tensor attended = block.attentionOutput(heads);
        if (encoder.dropsAttentionOutput) {
            attended = drop(attended, layer * SitesPerLayer + AttentionOutput);
        }
        x = normalise(attended.add_(x), block.attentionNorm, spec);
        const at::Tensor mlp = block.mlpOutput(activate(block.mlpInput(x), spec));
        x = normalise(drop(mlp, layer * SitesPerLayer + MlpOutput).add_(x), block.mlpNorm, spec);
        if (layer == spec.grid.layers - 1) {
            x = projectOut(x, removed);
        }
        if (pass.onLayer) {
            pass.onLayer(layer, heads, x);
        }
    }
    return x;
}

at::Tensor Encoder::Weights::maskedLogits(const ModelSpec& spec, const at::Tensor& states) const {
    const MaskedHead& masked = head.value();
    const at::Tensor active = activate(masked.dense(states), spec.encoder->headActivation);
    return masked.output(normalise(active, masked.norm, spec));
}

Encoder::Encoder(ModelSpec spec, std::shared_ptr<const Weights> weights, std::string fingerprint)
    : m_spec(std::move(spec)), m_weights(std::move(weights)),
      m_fingerprint(std::move(fingerprint)) {}

bool Encoder::hasMaskedHead() const {
    return m_weights->head.has_value();
}

EncoderResult Encoder::forward(std::span<const TokenIds> texts,
                               const EncoderReading& reading) const {
    const c10::InferenceMode inference;
    const HeadGrid& grid = m_spec.grid;
    const std::vector<int>& layers = reading.layers;
    std::vector<at::Tensor> heads;
    std::vector<at::Tensor> states(grid.layers);
    EncoderPass pass{.texts = texts};

    // Targets at one position share its logits.
    std::vector<std::int64_t> rows;
    std::vector<std::int64_t> cells;
    for (const MaskedTarget& target : reading.targets) {
        if (rows.empty() || rows.back() != target.row) {
            rows.push_back(target.row);
        }
        cells.push_back((std::ssize(rows) - 1) * m_spec.vocabulary + target.id);
    }
    const bool readsAllTokens = reading.heads || reading.logits || !layers.empty();
    if (!readsAllTokens) {
        pass.outputRows = rows;
    } else if (!reading.heads && !reading.logits && rows.empty()) {
        pass.lastLayer = *std::max_element(layers.begin(), layers.end());
    }
    pass.onLayer = [&](int layer, const at::Tensor& ofHeads, const at::Tensor& state) {
        if (reading.heads) {
            heads.push_back(ofHeads);
        }
        states[layer] = layers.empty() ? at::Tensor() : state;
    };
    const at::Tensor last = m_weights->run(m_spec, pass);

    EncoderResult result;
    if (reading.heads) {
        result.heads = toArray(at::stack(heads, 1).view({-1, grid.layers, grid.heads, grid.width}));
    }
    if (!layers.empty()) {
        std::vector<at::Tensor> wanted(layers.size());
        std::transform(layers.begin(), layers.end(), wanted.begin(),
                       [&](int layer) { return states.at(layer); });
        result.states = toArray(at::stack(wanted, 1));
    }
    if (reading.logits) {
        result.logits = toArray(m_weights->maskedLogits(m_spec, last));
    }
    if (!rows.empty()) {
        const at::Tensor masked =
            readsAllTokens ? last.index_select(0, indexTensor(rows, last.device())) : last;
        const at::Tensor table = m_weights->maskedLogits(m_spec, masked).log_softmax(1);
        result.logProbabilities = toArray(table.take(indexTensor(cells, last.device()))).values;
    }
    return result;
}

} // namespace headway
