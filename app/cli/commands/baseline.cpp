#include "app/cli/commands/mabel.h"

#include "app/cli/common_flags.h"
#include "app/cli/run_reports.h"
#include "sessions/baselines.h"
#include "sessions/training_run.h"

#include <algorithm>

namespace headway::cli {
namespace {

struct BaselineOptions {
    PairFlags pairs;
    ProjectionRecipe recipe;
};

Json jsonOf(const BaselineRun& run) {
    const ProjectionFindings& found = run.findings;
    Json json{{"run", run.id},
              {"method", nameOf(run.request.recipe.method)},
              {"model", run.request.model.name},
              {"data", run.dataTitle},
              {"seed", run.request.seed},
              {"out", run.request.out},
              {"fingerprint", run.fingerprint},
              {"sentences", found.sentences},
              {"directions", found.removed},
              {"notes", found.notes}};
    if (run.request.recipe.method == ProjectionMethod::SentDebias) {
        json["variance"] = found.variance;
        json["explained"] = found.explained();
    }
    for (std::size_t removed = 0; removed < found.accuracy.size(); ++removed) {
        const Score& score = found.accuracy[removed];
        json["rounds"].push_back({{"removed", removed},
                                  {"accuracy", score.accuracy},
                                  {"accuracy_interval", {score.low, score.high}},
                                  {"n", score.rows}});
    }
    return json;
}

std::string textOf(const BaselineRun& run) {
    const ResultTable table = run.findings.table();
    return concat(table.title, "\n", cli::textOf(table), join(table.notes, "\n"), "\n\n",
                  run.request.model.name, " on ", run.dataTitle, ": ", run.findings.summary(),
                  ".\nThe model is in ", run.request.out, "\n\n", debiasingLimits, "\n");
}

Report baselineCommand(Context& context, const BaselineOptions& own) {
    BaselineRequest request{.pairs = own.pairs.choice(context),
                            .recipe = own.recipe,
                            .seed = context.options.seed,
                            .out = context.options.out};
    context.openSession(IfMissing::Create);
    request.model = context.encoder();
    const BaselineRun run = makeBaseline(context.workbench, request, context.progress());
    return reportOn(run);
}

void addProjection(CommandLine& line, ProjectionMethod method, const std::string& help) {
    const auto own = std::make_shared<BaselineOptions>();
    own->recipe.method = method;
    Flags flags = line.add(
        "baseline " + nameOf(method), help,
        [own](Context& context) { return baselineCommand(context, *own); },
        Uses::Session | Uses::Model | Uses::Running | Uses::Data);
    addOut(flags, line.options(), "The folder for the new model");
    own->pairs.addTo(flags, line.options());
    if (method == ProjectionMethod::Inlp) {
        flags.addCount("--rounds", own->recipe.rounds,
                       "Classifiers to fit; each removes one direction (default: 80)");
    } else {
        flags.addCount("--components", own->recipe.components, "How many to remove (default: 1)");
    }
    flags.setFooter(concat("The model is ", defaultEncoder,
                           " unless --model or the session names an encoder."));
}

} // namespace

Report reportOn(const BaselineRun& run) {
    return {jsonOf(run), textOf(run)};
}

void addBaselineCommands(CommandLine& line) {
    line.addGroup("baseline", "Debias an encoder by a method that MABEL is compared with");
    addCdaCommand(line);
    addProjection(line, ProjectionMethod::SentDebias,
                  "Project out the principal components of the swaps");
    addProjection(line, ProjectionMethod::Inlp,
                  "Project out one linear gender classifier after another");
}

} // namespace headway::cli
