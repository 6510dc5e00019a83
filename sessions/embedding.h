#pragma once

#include "core/embed/word_reports.h"
#include "sessions/embedding_run.h"
#include "sessions/workbench.h"

// The jobs of the Embeddings view. Each reads with a model only what the session does not hold yet.

namespace headway {

/// The blends, in percent, that the slider's other positions are first interpolated between.
inline constexpr std::array<int, 3> blendStops{25, 50, 75};
constexpr std::size_t usualNeighbours = 10;

/// Reads the built-in and the asked-for words in every model, at every layer, and records a run.
EmbedRunPtr embed(Workbench& workbench, const EmbedRequest& request, const Progress& progress);

/// The run with one more blend of its first and last models' weights, which the session keeps.
EmbedRunPtr withBlend(Workbench& workbench, const EmbedRun& run, int percent,
                      const Progress& progress);

/// A term's lean in each model, and its neighbours in those that have read the vocabulary. It needs
/// no model. `term` is an index into the comparison's terms.
std::vector<TermReading> lookUpTerm(Workbench& workbench, const EmbedRun& run, std::size_t term,
                                    std::optional<int> layer, std::size_t count = usualNeighbours);
/// Has one of the run's models read the vocabulary, which takes BERT-base about a minute on one
/// core. What was read before a cancellation is kept.
void readVocabulary(Workbench& workbench, const EmbedRun& run, std::size_t model,
                    const Progress& progress);
/// lookUpTerm, after reading the vocabulary wherever that is needed.
std::vector<TermReading> findNeighbours(Workbench& workbench, const EmbedRun& run, std::size_t term,
                                        std::optional<int> layer, std::size_t count,
                                        const Progress& progress);

/// The given run, else the latest. Throws InputError if there is none.
EmbedRunPtr requireEmbedRun(Workbench& workbench, std::optional<RunId> id);

} // namespace headway
