#pragma once

#include "core/data/task_data.h"
#include "core/tune/recipe.h"

namespace headway {

/// A seeded sample that does not depend on the order of the rows, and that holds every smaller one.
/// A limit of 0 takes all. The rows keep their order.
std::vector<TaskRow> sampleRows(const std::vector<TaskRow>& rows, std::int64_t limit,
                                std::uint64_t seed);

/// Of their texts, mentions and targets, in order.
std::string fingerprintOfRows(const std::vector<TaskRow>& rows);

/// The rows that one fine-tuning trains on, and those that choose its epoch.
struct TuningRows {
    std::vector<TaskRow> train;
    std::vector<TaskRow> select;
};

/// In an order that the files do not decide. Throws InputError if a part would be empty.
TuningRows chooseRows(const TaskData& data, const TuningRecipe& recipe, std::uint64_t seed);

} // namespace headway
