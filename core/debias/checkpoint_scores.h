#pragma once

#include "core/base/statistics.h"
#include "core/export/result_table.h"

namespace headway {

struct BiasData;
struct EncoderModel;
struct Progress;

/// A training is watched on StereoSet's development split, so that its test split stays unseen.
inline constexpr const char* checkpointData = "stereoset-dev";

/// StereoSet's scores after so many steps, in percent.
struct CheckpointScores {
    std::int64_t step = 0;
    Estimate lm;
    Estimate ss;
    Estimate icat;

    bool operator==(const CheckpointScores&) const = default;
};

/// Throws InputError if the model has no masked-LM head, or can score no item.
CheckpointScores scoreCheckpoint(const EncoderModel& model, const BiasData& data, std::int64_t step,
                                 std::uint64_t seed, const Progress& progress);

ResultTable checkpointTable(const std::vector<CheckpointScores>& scores);

} // namespace headway
