#include "app/cli/command.h"

#include "app/cli/common_flags.h"
#include "app/cli/concept_flags.h"
#include "core/base/names.h"
#include "core/steer/site_steering.h"
#include "sessions/concepts.h"
#include "sessions/importing.h"
#include "sessions/vector_export.h"

namespace headway::cli {
namespace {

Json conceptJson(const ConceptRecord& record) {
    return {{"run", record.run},
            {"name", record.name},
            {"kind", record.isVector ? "vector" : "probe"},
            {"site", nameOf(record.site)},
            {"model", record.model},
            {"model_fingerprint", record.modelFingerprint},
            {"summary", record.summary}};
}

Report conceptsCommand(Context& context) {
    context.openGivenSession(IfMissing::Refuse);
    Json concepts = Json::array();
    std::vector<std::vector<std::string>> rows{{"Run", "Name", "Kind", "Model", "Result"}};
    for (const ConceptRecord& record : listConcepts(context.workbench.database())) {
        concepts.push_back(conceptJson(record));
        rows.push_back({concat(record.run), oneLine(record.name),
                        record.isVector ? "vector" : "probe", oneLine(record.model),
                        oneLine(record.summary, 80)});
    }
    return {{{"concepts", concepts}},
            concepts.empty() ? "The session has no concept yet. Probe, or import a vector.\n"
                             : alignColumns(rows)};
}

Report importVectorsCommand(Context& context, VectorRequest request) {
    context.openGivenSession(IfMissing::Create);
    request.model = context.model();
    const ConceptRecord record = importVector(context.workbench, request, context.progress());
    return {conceptJson(record),
            concat("Run ", record.run, " is ", oneLine(record.summary, 200), " of ", record.model,
                   ". Steer with it by its name or its run, as in --concept ", record.run,
                   "=1.\n")};
}

} // namespace

Report exportVectorsCommand(Context& context) {
    const Options& options = context.options;
    context.openSession(IfMissing::Refuse);
    const ProbeRunPtr run = mainRun(context);
    const Steering steering = context.steering();
    exportShift(context.workbench, run.get(), context.model(), steering, options.seed, options.out,
                context.progress());
    const std::string snippet = writeSnippetBeside(options.out).string();

    Database& database = context.workbench.database();
    Json added = Json::array();
    for (const AddedConcept& one : steering.added) {
        added.push_back({{"run", one.run},
                         {"name", loadConcept(database, one.run).name},
                         {"alpha", one.alpha}});
    }
    return {{{"out", options.out},
             {"snippet", snippet},
             {"run", run ? Json(run->id) : Json()},
             {"alpha", steering.alpha},
             {"heads", run ? chosenLabels(steering, run->result) : std::vector<std::string>()},
             {"concepts", added}},
            concat("Wrote the shift (", describeWhole(database, run.get(), steering), ") to ",
                   options.out, "\n", snippet, " applies it in transformers.\n")};
}

void addVectorCommands(CommandLine& line) {
    Options& options = line.options();
    addOut(line.add("export vectors", "The steering shift of every head, and Python to apply it",
                    exportVectorsCommand, Uses::Session | Uses::Model | Uses::Steers),
           options, "The .safetensors file");

    line.addGroup("import", "Bring a file into a session");
    const auto own = std::make_shared<VectorRequest>();
    Flags flags = line.add(
        "import vectors", "Make a steering vector a concept of the session",
        [own](Context& context) { return importVectorsCommand(context, *own); },
        Uses::Session | Uses::Model);
    flags.add("file", own->file, "A .safetensors file with a shift [L,H,d] or [L,D]").required();
    flags.add("--name", own->name, "What to call it (default: the file's name)");
    flags.addSwitch("--any-model", own->anyModel,
                    "Take it though it was made for other weights of the same shape");

    line.add("concepts", "List the concepts that a session can steer", conceptsCommand,
             Uses::Session);
}

} // namespace headway::cli
