#pragma once

#include "core/bias/limits.h"
#include "core/embed/word_maps.h"
#include "core/export/result_table.h"

// A comparison in words, tables and files.

namespace headway {

inline constexpr const char* genderAxisLimits = fairnessCaveat;

/// What one model makes of one term.
struct TermReading {
    std::string label;
    int layer = 0;
    Estimate lean;
    /// Empty until the model has read the vocabulary.
    NearestWords neighbours{};
};

/// One for each model, without neighbours. `term` is an index into the comparison's.
std::vector<TermReading> readTerm(const WordComparison& comparison, std::size_t term,
                                  std::optional<int> layer);

/// "female" or "male"; "neither" if the interval holds 0.
std::string leaningOf(const Estimate& lean);
/// "+0.031"
std::string leanText(double lean);
/// "+0.031 [+0.012, +0.050] female"
std::string leanText(const Estimate& lean);
/// "0.61 [0.59, 0.63]"
std::string isotropyText(const Estimate& isotropy);

std::string titleOf(MapKind kind);
/// How to read the maps, and their limits.
std::string captionOf(const WordMaps& maps);

/// A row for each model.
ResultTable neighboursTable(const std::string& term, const std::vector<TermReading>& readings);

/// Writes the Embedding Projector's vectors.tsv and metadata.tsv for each model, in a folder named
/// after it, since their spaces are not aligned. Returns those folders.
std::vector<Path> writeProjectorFiles(const WordComparison& comparison, std::optional<int> layer,
                                      const Path& folder);

} // namespace headway
