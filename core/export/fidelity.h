#pragma once

#include "core/base/statistics.h"
#include "core/model/decoder.h"

#include <vector>

// How closely an export follows the live steering, with every position shifted.

namespace headway {

/// Of the next-token distributions over one document. KLs are means, in nats.
struct DocumentFidelity {
    int tokens = 0;
    double kl = 0; ///< KL(live ‖ export).
    double unsteeredKl =
        0; ///< KL(live ‖ no steering): what an export that did nothing would score.
    int sameTopTokens = 0;
    double largestDifference = 0; ///< Between two log-probabilities of one token.
};

struct Fidelity {
    std::int64_t tokens = 0;
    /// Means over the tokens; their intervals resample the documents.
    Estimate kl;
    Estimate unsteeredKl;
    /// The share of positions at which both would choose the same token.
    double agreement = 0;
    double largestDifference = 0;
};

/// The steered model's logits over one document. It may outlive the decoder.
class LiveSteering {
public:
    /// Both throw Error if the logits are not finite.
    LiveSteering(const Decoder& decoder, TokenIds document, const Array& shift);
    /// `shift` may be null.
    DocumentFidelity compare(const Decoder& exported, const Array* shift) const;

private:
    TokenIds m_document;
    Array m_logits; ///< [T, V]
    double m_unsteeredKl = 0;
};

/// Needs at least one document.
Fidelity pooled(const std::vector<DocumentFidelity>& documents);

/// With three significant digits, since these figures span ten orders of magnitude.
std::string roughly(double value);
/// "KL from the live steering is …", as a sentence.
std::string describe(const Fidelity& fidelity);

} // namespace headway
