#include "app/cli/commands/tuning_flags.h"

#include "core/base/digits.h"

namespace headway::cli {

void addScheduleFlags(Flags flags, TuningRecipe& recipe, int& seeds, const std::string& prefix) {
    flags.addSwitch("--frozen", recipe.frozen, "Train the new head alone");
    flags
        .add("--" + prefix + "epochs", recipe.epochs,
             concat("0 scores a ready classifier (default: ", recipe.epochs, ")"))
        .within(0, 100'000'000);
    flags.addCount("--" + prefix + "batch", recipe.batch, "Rows in a step (default: 32)");
    flags.add("--" + prefix + "learning-rate", recipe.learningRate,
              "At its peak (default: 2e-5, or 1e-3 if frozen)");
    flags.add("--warmup", recipe.warmup,
              "The share of the steps over which the rate first rises (default: 0)");
    flags.addCount("--" + prefix + "max-tokens", recipe.maxTokens,
                   "Of a text or a pair (default: 128)");
    flags.addCount("--seeds", seeds, "Fine-tune so many times, from --seed on (default: 1)");
}

void addTuningRecipeFlags(Flags flags, TuningRecipe& recipe, int& seeds) {
    addScheduleFlags(flags, recipe, seeds, "");
    flags.addCount("--rows", recipe.rows, "Train on a sample of only so many rows");
}

void addPairsFlag(Flags flags, std::int64_t& pairs) {
    const auto take = [&pairs](const std::string& text) {
        pairs = parseNumber<std::int64_t>(text).value_or(0);
        if (asciiLower(text) != "all" && pairs < 1) {
            throw InputError(concat("--pairs cannot be \"", text, "\"."),
                             "Give a whole number from 1, or all.");
        }
    };
    flags.addCallback("--pairs", take,
                      concat("Bias-NLI pairs to sample, or all (default: ", pairs, ")"));
}

Task parseTask(const std::string& name) {
    return parseName<Task>(spelledIn(allNames<Task>(), name).value_or(name));
}

} // namespace headway::cli
