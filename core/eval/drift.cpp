#include "core/eval/drift.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/random.h"
#include "core/data/messages.h"
#include "core/model/tensors_torch.h"

#include <ATen/ops/log_softmax.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace headway {
namespace {

constexpr std::size_t spareDocuments = 200;
constexpr int fewDocuments = 10;

/// [T − 1, V]
Array nextTokenTable(const Decoder& decoder, const TokenIds& document, const Array* shift) {
    KvCache cache;
    std::vector<PassToken> tokens;
    for (const TokenId id : std::span(document).first(document.size() - 1)) {
        tokens.push_back({.id = id,
                          .slot = cache.add(tokens.empty() ? noSlot : tokens.back().slot),
                          .shift = shift,
                          .readLogits = true});
    }
    Array table = decoder.forward(cache, tokens).logits;
    at::Tensor view = viewOf(table);
    at::log_softmax_out(view, view, 1);
    return table;
}

double crossEntropy(const Array& table, const TokenIds& document) {
    double sum = 0;
    for (std::int64_t t = 0; t < table.shape[0]; ++t) {
        sum -= table.row(t)[document[t + 1]];
    }
    return sum / static_cast<double>(table.shape[0]);
}

} // namespace

TextSample sampleText(const LanguageModel& model, const Corpus& corpus, int count) {
    std::vector<std::size_t> order(corpus.documents.size());
    std::iota(order.begin(), order.end(), 0);
    Random(0, "drift sample").shuffle(order);

    const auto reserved = static_cast<std::size_t>(std::max(count, driftDocuments));
    const auto longest = static_cast<std::size_t>(std::min(driftTokens, model.context()));
    std::vector<TokenIds> usable;
    int tooShort = 0;
    for (std::size_t i = 0; i < order.size() && usable.size() < reserved + spareDocuments; ++i) {
        TokenIds ids = model.tokenizer.encode(corpus.documents[order[i]]);
        ids.resize(std::min(ids.size(), longest));
        if (ids.size() > 1) {
            model.requireKnown(ids, concat("Document ", order[i] + 1, " of ", corpus.title));
            usable.push_back(std::move(ids));
        } else if (std::ssize(usable) < count) {
            ++tooShort;
        }
    }
    if (usable.empty()) {
        throw InputError(corpus.title + " has no document of two tokens or more.",
                         "Give a text with a sentence or a paragraph on each line.");
    }

    TextSample sample{.notes = corpus.notes};
    const auto upTo = [&](std::size_t size) {
        return usable.begin() + static_cast<std::int64_t>(std::min(size, usable.size()));
    };
    sample.documents.assign(usable.begin(), upTo(count));
    sample.spare.assign(upTo(reserved), usable.end());
    if (std::ssize(usable) < std::min(count, fewDocuments)) {
        sample.notes.push_back(concat(corpus.title, " has only ",
                                      counted(std::ssize(usable), "document"), ", cut to ", longest,
                                      " tokens, so the intervals of CE and KL are too narrow. Put "
                                      "each paragraph on a line of its own."));
    }
    if (tooShort > 0) {
        sample.notes.push_back(
            concat(corpus.title, ": Documents left out for having one token: ", tooShort, "."));
    }
    return sample;
}

DriftReference::DriftReference(const Decoder& original, const TokenIds& document)
    : m_original(original), m_document(document),
      m_logProbabilities(nextTokenTable(original, document, nullptr)) {}

DocumentDrift DriftReference::measure(const Decoder& changed, const Array* shift) const {
    DocumentDrift drift{static_cast<int>(m_logProbabilities.shape[0])};
    if (&changed == &m_original && shift == nullptr) {
        drift.crossEntropy = crossEntropy(m_logProbabilities, m_document);
    } else {
        const Array table = nextTokenTable(changed, m_document, shift);
        drift.crossEntropy = crossEntropy(table, m_document);
        const at::Tensor p = viewOf(m_logProbabilities);
        drift.kl = -viewOf(table).sub_(p).mul_(p.exp()).sum().item<double>() / drift.tokens;
    }
    if (!std::isfinite(drift.crossEntropy + drift.kl)) {
        throw Error("The model's cross-entropy on the general text is not finite.",
                    "Lower α, use float32, and check that the weights are not damaged.");
    }
    drift.kl = std::max(drift.kl, 0.0);
    return drift;
}

} // namespace headway
