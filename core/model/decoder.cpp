#include "core/model/decoder.h"

#include "core/model/attention_torch.h"
#include "core/model/decoder_weights_torch.h"

#include <ATen/ops/stack.h>
#include <c10/core/InferenceMode.h>

namespace headway {
namespace {

at::Tensor mlp(const at::Tensor& x, const BlockWeights& block, const ModelSpec& spec) {
    return block.mlpOutput(activate(block.mlpInput(normalise(x, block.mlpNorm, spec)), spec));
}

/// The rows of a pass that share one shift.
struct ShiftedRows {
    at::Tensor rows;  ///< [n]
    at::Tensor shift; ///< [L, H·d]
};

/// A pass's tokens, regrouped as the tensors need them.
struct PassPlan {
    PassPlan(std::span<const PassToken> tokens, at::Device device) {
        std::map<const Array*, std::vector<std::int64_t>> rowsOfShift;
        for (std::int64_t row = 0; row < std::ssize(tokens); ++row) {
            const PassToken& token = tokens[row];
            ids.push_back(token.id);
            slots.push_back(token.slot);
            if (token.shift != nullptr) {
                rowsOfShift[token.shift].push_back(row);
            }
            if (token.readHeads) {
                headRows.push_back(row);
            }
            if (token.readLogits) {
                logitRows.push_back(row);
            }
        }
        for (const auto& [shift, rows] : rowsOfShift) {
            shifts.push_back({indexTensor(rows, device), viewOf(*shift).flatten(1).to(device)});
        }
    }

    std::vector<std::int64_t> ids, slots, headRows, logitRows;
    std::vector<ShiftedRows> shifts;
};

} // namespace

Decoder::Decoder(const ModelSpec& spec, const std::vector<Path>& weightFiles,
                 const Compute& compute, const Progress& progress)
    : m_spec(spec) {
    Checkpoint checkpoint(weightFiles, spec.names.prefix);
    m_weights = std::make_shared<Weights>(spec, checkpoint, placementFor(compute), progress);
    m_fingerprint = checkpoint.fingerprint();
}

PassResult Decoder::forward(KvCache& cache, std::span<const PassToken> tokens) const {
    const c10::InferenceMode inference;
    const Weights& weights = *m_weights;
    const HeadGrid& grid = m_spec.grid;
    const PassPlan plan(tokens, weights.device);
    const TreeAttention attention(m_spec, cache, plan.slots, weights.device);
    const at::Tensor headRows = indexTensor(plan.headRows, weights.device);
    const at::Tensor logitRows = indexTensor(plan.logitRows, weights.device);

    // The residual stream, [N, D].
    at::Tensor x =
        weights.tokens.index_select(0, indexTensor(plan.ids, weights.device)).to(at::kFloat);
    if (weights.positions.defined()) {
        x.add_(weights.positions.index_select(0, attention.positions()));
    }

    std::vector<at::Tensor> headsByLayer;
    for (int layer = 0; layer < grid.layers; ++layer) {
        const BlockWeights& block = weights.blocks[layer];
        // [N, H·d]: what ITI reads and shifts.
        at::Tensor heads =
            attention(layer, block.queryKeyValue(normalise(x, block.attentionNorm, m_spec)));
        for (const auto& [rows, shift] : plan.shifts) {
            heads.index_add_(0, rows, shift[layer].expand({rows.size(0), -1}));
        }
        if (!plan.headRows.empty()) {
            headsByLayer.push_back(heads.index_select(0, headRows));
        }
        // The rest of the last block feeds only the logits.
        if (layer + 1 == grid.layers) {
            if (plan.logitRows.empty()) {
                break;
            }
            x = x.index_select(0, logitRows);
            heads = heads.index_select(0, logitRows);
        }
        x.add_(block.attentionOutput(heads));
        x.add_(mlp(x, block, m_spec));
    }

    PassResult result;
    if (!plan.headRows.empty()) {
        result.heads =
            toArray(at::stack(headsByLayer, 1).view({-1, grid.layers, grid.heads, grid.width}));
    }
    if (!plan.logitRows.empty()) {
        result.logits = toArray(weights.outputHead(normalise(x, weights.finalNorm, m_spec)));
    }
    return result;
}

} // namespace headway
