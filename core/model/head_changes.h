#pragma once

#include "core/model/continuations.h"
#include "core/model/site.h"

namespace headway {

/// What is done to one head alone, or to one block's output.
struct HeadChange {
    HeadId head;
    std::vector<float> values; ///< [d]
    /// Whether they take the activation's place, instead of being added to it.
    bool replaces = false;
};

/// [1 + changes, texts]: each continuation's mean log-probability per token, first as it is and
/// then under each change, which acts from the token that predicts its first. The texts' own shifts
/// are ignored. What lies before a change, in the text or in the layers, is computed once.
Array scoresUnderChanges(const Decoder& decoder, const std::vector<Continuation>& texts, Site site,
                         const std::vector<HeadChange>& changes, const Progress& progress);

} // namespace headway
