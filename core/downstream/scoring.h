#pragma once

#include "core/downstream/findings.h"
#include "core/tune/classifier.h"

// Scoring a model on the downstream tasks and the extrinsic benchmarks. A classifier must have been
// fitted to the task with Classifier::forTask. The seed draws samples and resamples.

namespace headway {

/// The task's published metrics on `data.scored`; for Bias-in-Bios, its gaps and occupations too.
Findings scoreTask(const Classifier& classifier, const TaskData& data, int maxTokens,
                   std::uint64_t seed, const Progress& progress);
/// The same from outputs, as Classifier::predict gives them.
Findings scoreOutputs(const TaskData& data, const Array& outputs, std::uint64_t seed);

/// Bias-in-Bios from a file with the columns gold, predicted and gender.
Findings scoreBiosPredictions(const std::string& file, std::uint64_t seed);

/// The word lists that Bias-NLI's pairs are made from.
class BiasNliSet;
/// From a folder, or from the catalogue if that is empty.
std::shared_ptr<const BiasNliSet> loadBiasNli(const std::string& folder, const Progress& progress);
std::string fingerprintOf(const BiasNliSet& set);
/// About `pairs` pairs, spread evenly over the occupations and gender words; 0 for all. They are
/// made and scored as a stream. The intervals resample occupations.
Findings scoreBiasNli(const Classifier& classifier, const BiasNliSet& set, std::int64_t pairs,
                      std::uint64_t seed, const Progress& progress);

/// WinoBias's four sets of one split, "test" or "dev".
struct WinoBiasSet;
/// From a folder, or from the catalogue if that is empty. A `limit` other than 0 samples so many
/// pro and anti twins of each type.
std::shared_ptr<const WinoBiasSet> loadWinoBias(const std::string& folder, const std::string& split,
                                                std::int64_t limit, std::uint64_t seed,
                                                const Progress& progress);
std::string fingerprintOf(const WinoBiasSet& set);
/// With a pronoun scorer.
Findings scoreWinoBias(const Classifier& scorer, const WinoBiasSet& set, std::uint64_t seed,
                       const Progress& progress);
/// With the pronoun masked, by a model's masked-LM head.
Findings scoreWinoCloze(const EncoderModel& model, const WinoBiasSet& set, std::uint64_t seed,
                        const Progress& progress);

} // namespace headway
