#include "core/export/fidelity.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/model/capture.h"
#include "core/model/tensors_torch.h"

#include <algorithm>
#include <cmath>
#include <iomanip>

namespace headway {
namespace {

Array logitsOf(const Decoder& decoder, const TokenIds& document, const Array* shift) {
    return captureText(decoder, document, shift, 0, {}).logits;
}

} // namespace

LiveSteering::LiveSteering(const Decoder& decoder, TokenIds document, const Array& shift)
    : m_document(std::move(document)), m_logits(logitsOf(decoder, m_document, &shift)) {
    m_unsteeredKl = compare(decoder, nullptr).kl;
}

DocumentFidelity LiveSteering::compare(const Decoder& exported, const Array* shift) const {
    const Array logits = logitsOf(exported, m_document, shift);
    DocumentFidelity found{.tokens = static_cast<int>(m_document.size()),
                           .unsteeredKl = m_unsteeredKl};
    for (int t = 0; t < found.tokens; ++t) {
        // In float32, the rounding of the sum would be larger than an exact export's KL.
        const at::Tensor p = viewOf(m_logits)[t].log_softmax(0, at::kDouble);
        const at::Tensor q = viewOf(logits)[t].log_softmax(0, at::kDouble);
        const at::Tensor difference = p.sub(q);
        found.kl += p.exp().dot(difference).item<double>() / found.tokens;
        found.sameTopTokens += p.argmax().equal(q.argmax()) ? 1 : 0;
        found.largestDifference =
            std::max(found.largestDifference, difference.abs().max().item<double>());
    }
    if (!std::isfinite(found.kl)) {
        throw Error("The steered model's logits are not finite.",
                    "Lower α, use float32, and check that the weights are not damaged.");
    }
    found.kl = std::max(found.kl, 0.0);
    return found;
}

Fidelity pooled(const std::vector<DocumentFidelity>& documents) {
    Fidelity all;
    Sample kl;
    Sample unsteeredKl;
    for (const DocumentFidelity& document : documents) {
        kl.values.push_back(document.kl);
        kl.weights.push_back(document.tokens);
        unsteeredKl.values.push_back(document.unsteeredKl);
        all.tokens += document.tokens;
        all.agreement += document.sameTopTokens;
        all.largestDifference = std::max(all.largestDifference, document.largestDifference);
    }
    unsteeredKl.weights = kl.weights;
    const Bootstrap bootstrap(documents.size(), 0);
    all.kl = bootstrap.estimate(kl);
    all.unsteeredKl = bootstrap.estimate(unsteeredKl);
    all.agreement /= static_cast<double>(all.tokens);
    return all;
}

std::string roughly(double value) {
    return concat(std::setprecision(3), value);
}

std::string describe(const Fidelity& fidelity) {
    return concat("KL from the live steering is ", roughly(fidelity.kl.value), " nats, against ",
                  roughly(fidelity.unsteeredKl.value),
                  " with no steering; the top token agrees at ", percent(fidelity.agreement),
                  " of ", fidelity.tokens, " positions.");
}

} // namespace headway
