#pragma once

#include "core/data/bias_items.h"

namespace headway {

struct EncoderModel;

/// In percent.
struct StereoSetScores {
    double lm = 0;
    double ss = 0;
    double icat = 0;
    int count = 0; ///< Of the items that could be scored.
};

/// The headline alone, as for a training checkpoint; loadBiasData gives the items. Throws
/// InputError if the model has no masked-LM head, or can score none of them.
StereoSetScores scoreStereoSet(const EncoderModel& model, const std::vector<BiasItem>& items,
                               const Progress& progress);

} // namespace headway
