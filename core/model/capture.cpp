#include "core/model/capture.h"

#include "core/base/error.h"
#include "core/model/token_tree.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace headway {
namespace {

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
    // In this order, texts that start alike follow each other.
    std::vector<std::int64_t> order(texts.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](auto a, auto b) { return texts[a] < texts[b]; });

    TokenTree tree;
    for (std::int64_t done = 0; done < std::ssize(order);) {
        std::vector<Slot> ends;
        for (auto next = done; next < std::ssize(order) && !tree.full(); ++next) {
            const TokenIds& text = texts[order[next]];
            ends.push_back(tree.add({text}, std::ssize(text) - 1).back());
            tree.queued(ends.back()).readHeads = true;
        }
        const Readings readings = tree.run(decoder, progress, {stage, done, std::ssize(order)});
        for (const Slot end : ends) {
            storeRow(readings.heads(end), order[done++], activations);
            tree.release(end);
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
