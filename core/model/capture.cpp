#include "core/model/capture.h"

#include "core/base/error.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace headway {
namespace {

struct PrefixNode {
    TokenId id;
    std::size_t depth;
    /// The texts that end here.
    std::vector<std::int64_t> texts;
};

/// The texts' prefix tree, depth first: a node's parent is the nearest earlier one of less depth.
std::vector<PrefixNode> prefixTree(const std::vector<TokenIds>& texts) {
    std::vector<std::int64_t> order(texts.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](auto a, auto b) { return texts[a] < texts[b]; });

    std::vector<PrefixNode> nodes;
    std::span<const TokenId> previous;
    for (const std::int64_t index : order) {
        const TokenIds& text = texts[index];
        const auto firstNew =
            std::mismatch(text.begin(), text.end(), previous.begin(), previous.end()).first;
        for (auto depth = static_cast<std::size_t>(firstNew - text.begin()); depth < text.size();
             ++depth) {
            nodes.push_back({text[depth], depth, {}});
        }
        nodes.back().texts.push_back(index);
        previous = text;
    }
    return nodes;
}

/// Copies one text's [L·H, d] into row `text` of [L·H, N, d].
void storeRow(std::span<const float> heads, std::int64_t text, Array& activations) {
    if (!std::all_of(heads.begin(), heads.end(), [](float x) { return std::isfinite(x); })) {
        throw Error("The model produced activations that are not finite.",
                    "Use float32, and check that the weights are not damaged.");
    }
    const std::int64_t width = activations.shape[2];
    for (std::int64_t head = 0; head < activations.shape[0]; ++head) {
        std::copy_n(&heads[head * width], width, &activations.row(head)[text * width]);
    }
}

void append(Array& whole, const Array& part) {
    const std::int64_t rows = whole.shape.empty() ? 0 : whole.shape[0];
    whole.shape = part.shape;
    whole.shape[0] += rows;
    whole.values.insert(whole.values.end(), part.values.begin(), part.values.end());
}

} // namespace

Array captureLastTokens(const Decoder& decoder, const std::vector<TokenIds>& texts,
                        const std::string& stage, const Progress& progress) {
    const HeadGrid& grid = decoder.spec().grid;
    Array activations = Array::zeros({grid.count(), std::ssize(texts), grid.width});
    const std::vector<PrefixNode> nodes = prefixTree(texts);
    const auto total = std::ssize(nodes);

    KvCache cache;
    // From the root to the latest node: all that later passes can still attend to.
    std::vector<Slot> path;
    for (std::int64_t start = 0; start < total; start += tokensPerPass) {
        progress.step({stage, start, total});
        const auto batch = std::span(nodes).subspan(start, std::min(tokensPerPass, total - start));
        std::vector<PassToken> tokens;
        std::vector<Slot> leftBehind;
        for (const PrefixNode& node : batch) {
            for (; path.size() > node.depth; path.pop_back()) {
                leftBehind.push_back(path.back());
            }
            path.push_back(cache.add(path.empty() ? noSlot : path.back()));
            tokens.push_back(
                {.id = node.id, .slot = path.back(), .readHeads = !node.texts.empty()});
        }

        const Array heads = decoder.forward(cache, tokens).heads;
        std::int64_t row = 0;
        for (const PrefixNode& node : batch) {
            for (const std::int64_t text : node.texts) {
                storeRow(heads.row(row), text, activations);
            }
            row += node.texts.empty() ? 0 : 1;
        }
        for (const Slot slot : leftBehind) {
            cache.release(slot);
        }
    }
    return activations;
}

PassResult captureText(const Decoder& decoder, const TokenIds& text, const Array* shift,
                       std::int64_t shiftFrom, const Progress& progress) {
    PassResult whole;
    KvCache cache;
    Slot slot = noSlot;
    const auto total = std::ssize(text);
    for (std::int64_t start = 0; start < total; start += tokensPerPass) {
        progress.step({"Reading the text", start, total});
        std::vector<PassToken> tokens;
        for (std::int64_t t = start; t < std::min(start + tokensPerPass, total); ++t) {
            slot = cache.add(slot);
            tokens.push_back({.id = text[t],
                              .slot = slot,
                              .shift = t >= shiftFrom ? shift : nullptr,
                              .readHeads = true,
                              .readLogits = true});
        }
        const PassResult part = decoder.forward(cache, tokens);
        append(whole.heads, part.heads);
        append(whole.logits, part.logits);
    }
    return whole;
}

} // namespace headway
