#pragma once

#include "core/base/statistics.h"
#include "core/model/head_changes.h"
#include "core/steer/probe_texts.h"

// Whether a head matters to the output, and not only holds the answer: see docs/heads.md.

namespace headway {

/// Labelled texts as a model scores them.
struct ScoredTexts {
    std::vector<Continuation> texts;
    std::vector<int> labels;
    /// Numbered from 0 in order of appearance.
    std::vector<int> groups;

    int groupCount() const { return groups.empty() ? 0 : groups.back() + 1; }
};

/// One true and one false row, where it has them, from each of `groups` seeded groups of that part.
/// A group's rows are neighbours.
Rows sampleRowPairs(const Dataset& data, const std::vector<Split>& split, Split part, int groups,
                    std::uint64_t seed);

/// An answer is scored after its question, and any other text whole. One that leaves no token to
/// predict is left out.
ScoredTexts scoredTexts(const ExampleFramer& framer, const Dataset& data, const Rows& rows);

/// For each head, putting in its place its mean over the tokens that predict the texts.
std::vector<HeadChange> meanAblations(const Decoder& decoder, const ScoredTexts& sample,
                                      const Progress& progress);
/// For each head, adding α·σ·θ.
std::vector<HeadChange> singleShifts(const HeadGrid& grid, const Directions& directions,
                                     double alpha);

/// The score is the true texts' mean log-probability per token less the false texts'.
struct HeadEffects {
    double baseline = 0;
    /// How each change moves the score, with an interval over the groups.
    std::vector<Estimate> effects;
};

/// Throws InputError unless the sample holds both classes.
HeadEffects measureEffects(const Decoder& decoder, const ScoredTexts& sample, Site site,
                           const std::vector<HeadChange>& changes, std::uint64_t seed,
                           const Progress& progress);

} // namespace headway
