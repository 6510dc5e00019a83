#include "sessions/audit_notes.h"

#include "core/base/names.h"
#include "core/bias/caveats.h"
#include "core/data/messages.h"

#include <algorithm>

namespace headway {
namespace {

std::string atMost(std::int64_t count) {
    return count > 0 ? concat("at most ", count) : "all";
}

std::string budgetOf(const PlannedBenchmark& planned) {
    const DownstreamRequest& own = planned.downstream;
    const std::string title = titleOf(planned.benchmark);
    if (!planned.fineTunes()) {
        const int limit = planned.intrinsic ? planned.intrinsic->limit : own.limit;
        return concat(title, ", ", atMost(planned.benchmark == AuditBenchmark::Seat ? 0 : limit),
                      planned.intrinsic ? " items" : " twins of each type");
    }
    return concat(
        title, ", ", own.recipe.epochs > 0 ? atMost(own.recipe.rows) + " rows trained on and " : "",
        atMost(own.limit), " rows scored",
        own.assessment == Assessment::Task ? "" : " of " + titleOf(own.task.task),
        own.assessment == Assessment::BiasNli
            ? concat(", then ", own.pairs > 0 ? concat("about ", own.pairs) : "all", " pairs")
            : "");
}

std::string recipeOf(const AuditRequest& request) {
    const TuningRecipe& recipe = request.recipe;
    const std::string precision = nameOf(request.model.compute.precision);
    if (recipe.epochs == 0) {
        return concat("The models are scored as ready classifiers, in ", precision, ".");
    }
    return concat("Fine-tuning: ", recipe.frozen ? "the new head alone, " : "the whole encoder, ",
                  counted(recipe.epochs, "epoch"), ", batch ", recipe.batch, ", learning rate ",
                  recipe.peakRate(), ", warm-up ", recipe.warmup, ", ", recipe.maxTokens,
                  " tokens, ", precision, ", ", counted(request.seeds, "seed"),
                  request.seeds > 1
                      ? ". Figures are means over the seeds, and the intervals cover them too."
                      : ". One seed leaves out the variation between fine-tunings, so a detectable "
                        "change may not recur with another.");
}

} // namespace

std::vector<std::string> notesOn(const AuditRequest& request, const AuditPlan& plan) {
    std::vector<std::string> budgets(plan.benchmarks.size());
    std::ranges::transform(plan.benchmarks, budgets.begin(), budgetOf);
    std::vector<std::string> notes{concat(
        "Budgets: ", join(budgets, "; "), ". Seed ", request.seed,
        plan.benchmarks.front().fineTunes() ? "." : ". What is not fine-tuned runs in float32.")};
    if (plan.benchmarks.back().fineTunes()) {
        notes.push_back(recipeOf(request));
    }
    if (request.ablation || !request.versus.empty()) {
        notes.emplace_back("Many comparisons give some chance findings: where nothing has changed, "
                           "about one in twenty still reads as a change, and with one seed more of "
                           "those that are fine-tuned.");
    }
    notes.emplace_back(debiasingLimits);
    if (std::ranges::count(plan.benchmarks, AuditBenchmark::Seat, &PlannedBenchmark::benchmark) >
        0) {
        notes.emplace_back(seatCaveat);
    }
    notes.insert(notes.end(), plan.leftOut.begin(), plan.leftOut.end());
    return notes;
}

} // namespace headway
