#pragma once

#include "app/cli/command_line.h"
#include "core/data/task_data.h"
#include "core/tune/recipe.h"

// Flags of every command that fine-tunes.

namespace headway::cli {

/// --frozen, --epochs, --batch, --learning-rate, --warmup, --max-tokens, --rows and --seeds.
void addTuningRecipeFlags(Flags flags, TuningRecipe& recipe, int& seeds);
/// The same without --rows. `prefix` goes before the four that `mabel train` has too.
void addScheduleFlags(Flags flags, TuningRecipe& recipe, int& seeds, const std::string& prefix);
/// --pairs N|all, of Bias-NLI; 0 stands for all.
void addPairsFlag(Flags flags, std::int64_t& pairs);
/// Takes any case and spelling: sst2, SST-2, sts_b. Throws InputError for another name.
Task parseTask(const std::string& name);

} // namespace headway::cli
