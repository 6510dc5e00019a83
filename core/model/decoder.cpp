#include "core/model/decoder.h"

#include "core/model/attention_torch.h"
#include "core/model/decoder_weights_torch.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/log_softmax.h>
#include <ATen/ops/stack.h>
#include <c10/core/InferenceMode.h>

namespace headway {
namespace {

at::Tensor normaliseIf(const at::Tensor& x, const std::optional<NormWeights>& weights,
                       const ModelSpec& spec) {
    return weights ? normalise(x, *weights, spec) : x;
}

at::Tensor mlp(const at::Tensor& x, const BlockWeights& block, const ModelSpec& spec) {
    const at::Tensor active = activate(block.mlpInput(normalise(x, block.mlpNorm, spec)), spec);
    return normaliseIf(block.mlpOutput(active), block.mlpOutputNorm, spec);
}

/// The rows of a pass that share one shift.
struct ShiftedRows {
    at::Tensor rows;  ///< [n]
    at::Tensor shift; ///< [L, H·d] for the heads, or [L, D] for the blocks' outputs.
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
                logitRows.push_back(std::ssize(outputRows));
            }
            if (!token.targets.empty()) {
                targetRows.push_back(std::ssize(outputRows));
                targets.push_back(&token.targets);
            }
            if (token.readHidden) {
                hiddenRows.push_back(std::ssize(outputRows));
            }
            if (token.readResidual) {
                residualRows.push_back(row);
                lastResidualRows.push_back(std::ssize(outputRows));
            }
            if (token.readLogits || token.readHidden || token.readResidual ||
                !token.targets.empty()) {
                outputRows.push_back(row);
            }
        }
        for (const auto& [shift, rows] : rowsOfShift) {
            std::vector<ShiftedRows>& kind = shift->shape.size() == 2 ? blockShifts : shifts;
            kind.push_back({indexTensor(rows, device), viewOf(*shift).flatten(1).to(device)});
        }
    }

    std::vector<std::int64_t> ids, slots, headRows, residualRows, outputRows;
    /// These count among the output rows.
    std::vector<std::int64_t> logitRows, targetRows, hiddenRows, lastResidualRows;
    std::vector<const TokenIds*> targets;
    std::vector<ShiftedRows> shifts, blockShifts;
};

/// The log-probability of each row's targets, given the rows' final states [n, D].
at::Tensor logProbabilitiesOf(const std::vector<const TokenIds*>& targets, const at::Tensor& states,
                              const Linear& outputHead, float cap) {
    // A few rows at a time, whose logits fit in memory that the allocator keeps at hand.
    constexpr std::int64_t mostRows = 144;
    const std::int64_t count = states.size(0);
    const std::int64_t blocks = (count + mostRows - 1) / mostRows;
    std::vector<at::Tensor> parts;
    for (std::int64_t block = 0; block < blocks; ++block) {
        const std::int64_t begin = count * block / blocks;
        const std::int64_t end = count * (block + 1) / blocks;
        at::Tensor table = softCap(outputHead(states.slice(0, begin, end)), cap);
        table = table.requires_grad() ? table.log_softmax(1) : at::log_softmax_out(table, table, 1);
        std::vector<std::int64_t> cells;
        for (std::int64_t row = begin; row < end; ++row) {
            for (const TokenId target : *targets[row]) {
                cells.push_back((row - begin) * table.size(1) + target);
            }
        }
        parts.push_back(table.take(indexTensor(cells, table.device())));
    }
    return at::cat(parts);
}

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
    const PassTensors tensors = m_weights->run(m_spec, cache, tokens);
    const auto copied = [](const at::Tensor& x) { return x.defined() ? toArray(x) : Array(); };
    return {copied(tensors.heads), copied(tensors.logits), copied(tensors.logProbabilities).values,
            copied(tensors.hidden), copied(tensors.residual)};
}

at::Tensor Decoder::Weights::embed(const ModelSpec& spec, std::span<const std::int64_t> ids,
                                   const at::Tensor& places) const {
    at::Tensor x = tokens.defined()
                       ? tokens.index_select(0, indexTensor(ids, device)).to(at::kFloat)
                       : outputHead.rows(ids);
    if (spec.embeddingScale != 1) {
        x.mul_(spec.embeddingScale);
    }
    if (positions.defined()) {
        x.add_(positions.index_select(0, places));
    }
    return x;
}

at::Tensor Decoder::Weights::queriesKeysValues(const ModelSpec& spec, int layer,
                                               const at::Tensor& x) const {
    const BlockWeights& block = blocks[layer];
    const int heads = spec.grid.heads;
    const int keyValueHeads = spec.keyValueHeads;
    const int width = spec.grid.width;
    const at::Tensor joined = block.queryKeyValue(normalise(x, block.attentionNorm, spec));
    at::Tensor parts =
        (spec.names.interleaved ? joined.view({-1, heads, 3, width}).transpose(1, 2).contiguous()
                                : joined)
            .view({-1, heads + 2 * keyValueHeads, width});
    if (!block.queryNorm && !block.keyNorm) {
        return parts;
    }
    const auto normalised = [&](int first, int count, const std::optional<NormWeights>& weights) {
        const at::Tensor rows = parts.narrow(1, first, count).contiguous().view({-1, width});
        return normaliseIf(rows, weights, spec).view({-1, count, width});
    };
    return at::cat({normalised(0, heads, block.queryNorm),
                    normalised(heads, keyValueHeads, block.keyNorm),
                    parts.narrow(1, heads + keyValueHeads, keyValueHeads)},
                   1);
}

at::Tensor Decoder::Weights::finishBlock(const ModelSpec& spec, int layer, const at::Tensor& x,
                                         const at::Tensor& heads) const {
    const BlockWeights& block = blocks[layer];
    // Into the new tensor, since autograd needs x as it was.
    const at::Tensor attended =
        normaliseIf(block.attentionOutput(heads), block.attentionOutputNorm, spec).add_(x);
    return mlp(spec.parallelBlocks ? x : attended, block, spec).add_(attended);
}

at::Tensor Decoder::Weights::logProbabilities(const ModelSpec& spec, const at::Tensor& x,
                                              const std::vector<const TokenIds*>& targets) const {
    return logProbabilitiesOf(targets, normalise(x, finalNorm, spec), outputHead, spec.logitCap);
}

PassTensors Decoder::Weights::run(const ModelSpec& spec, KvCache& cache,
                                  std::span<const PassToken> pass) const {
    const HeadGrid& grid = spec.grid;
    const bool training = tokens.defined() && tokens.requires_grad();
    const PassPlan plan(pass, device);
    const TreeAttention attention(spec, cache, plan.slots, device, training);
    const at::Tensor headRows = indexTensor(plan.headRows, device);
    const at::Tensor outputRows = indexTensor(plan.outputRows, device);

    // The residual stream, [N, D].
    at::Tensor x = embed(spec, plan.ids, attention.positions());

    std::vector<at::Tensor> headsByLayer;
    std::vector<at::Tensor> residualByLayer;
    for (int layer = 0; layer < grid.layers; ++layer) {
        // [N, H·d]: what ITI reads and shifts.
        at::Tensor heads = attention(layer, queriesKeysValues(spec, layer, x));
        for (const auto& [rows, shift] : plan.shifts) {
            addToRows(heads, rows, shift, layer);
        }
        if (!plan.headRows.empty()) {
            headsByLayer.push_back(heads.index_select(0, headRows));
        }
        // The rest of the last block feeds only the output rows.
        if (layer + 1 == grid.layers) {
            if (plan.outputRows.empty()) {
                break;
            }
            x = x.index_select(0, outputRows);
            heads = heads.index_select(0, outputRows);
        }
        x = finishBlock(spec, layer, x, heads);
        for (const auto& [rows, shift] : plan.blockShifts) {
            const at::Tensor added =
                x.new_zeros({std::ssize(pass), spec.hidden}).index_put_({rows}, shift[layer]);
            x.add_(layer + 1 == grid.layers ? added.index_select(0, outputRows) : added);
        }
        if (!plan.residualRows.empty()) {
            const auto& rows = layer + 1 == grid.layers ? plan.lastResidualRows : plan.residualRows;
            residualByLayer.push_back(x.index_select(0, indexTensor(rows, device)));
        }
    }

    PassTensors result;
    const auto finalStates = [&](const std::vector<std::int64_t>& rows) {
        return normalise(x.index_select(0, indexTensor(rows, device)), finalNorm, spec);
    };
    if (!plan.headRows.empty()) {
        result.heads = at::stack(headsByLayer, 1).view({-1, grid.layers, grid.heads, grid.width});
    }
    if (!plan.residualRows.empty()) {
        result.residual = at::stack(residualByLayer, 1);
    }
    if (!plan.logitRows.empty()) {
        result.logits = softCap(outputHead(finalStates(plan.logitRows)), spec.logitCap);
    }
    if (!plan.hiddenRows.empty()) {
        result.hidden = finalStates(plan.hiddenRows);
    }
    if (!plan.targetRows.empty()) {
        result.logProbabilities = logProbabilities(
            spec, x.index_select(0, indexTensor(plan.targetRows, device)), plan.targets);
    }
    return result;
}

} // namespace headway
