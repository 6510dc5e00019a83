#include "app/cli/command.h"

#include "app/cli/common_flags.h"
#include "app/cli/concept_flags.h"
#include "core/data/messages.h"
#include "core/model/site_grid.h"
#include "sessions/model_exports.h"

namespace headway::cli {
namespace {

/// `request` holds the command's own flags.
SteeringExport completed(SteeringExport request, Context& context) {
    context.openSession(IfMissing::Refuse);
    request.probes = mainRun(context);
    request.model = context.model();
    request.steering = context.steering();
    request.seed = context.options.seed;
    request.out = context.options.out;
    return request;
}

Report reportOnExport(const SteeringExport& request, const ExportRecord& record,
                      const std::string& what) {
    Report report{toJson(record),
                  concat("Wrote ", what, " that shifts ",
                         counted(std::ssize(record.heads), nounOf(record.site)), " to ",
                         request.out.string(), "\n", describe(record.fidelity), "\n",
                         join(record.notes, "\n"), "\n")};
    report.json.update({{"out", request.out.string()},
                        {"run", request.probes ? Json(request.probes->id) : Json()},
                        {"alpha", request.probes ? Json(request.steering.alpha) : Json()}});
    return report;
}

Report exportModelCommand(Context& context, const SteeringExport& own) {
    const SteeringExport request = completed(own, context);
    const ExportRecord record = exportModel(context.workbench, request, context.progress());
    return reportOnExport(request, record,
                          concat("a ", record.architecture, " of ", byteSize(record.bytes)));
}

Report exportGgufCommand(Context& context, const SteeringExport& own) {
    const SteeringExport request = completed(own, context);
    return reportOnExport(request,
                          exportControlVector(context.workbench, request, context.progress()),
                          "a control vector");
}

} // namespace

void addModelExportCommands(CommandLine& line) {
    constexpr unsigned uses = Uses::Session | Uses::Model | Uses::Running | Uses::Steers;
    const auto own = std::make_shared<SteeringExport>();

    Flags model = line.add(
        "export model", "The steering baked into a model that transformers loads",
        [own](Context& context) { return exportModelCommand(context, *own); }, uses);
    addOut(model, line.options(), "A new or empty folder, or an earlier export");
    model.addSwitch("--cut-context", own->mayCutContext,
                    "Accept a model that is exact only up to the length of its sliding window");
    model.setFooter("A baked model shifts every position, whatever --positions says.");

    Flags gguf = line.add(
        "export gguf", "A llama.cpp control vector, with its measured error",
        [own](Context& context) { return exportGgufCommand(context, *own); }, uses);
    addOut(gguf, line.options(), "The .gguf file");
    gguf.add("--text", own->text, "The general text to measure the error on (default: general)");
    gguf.addCount("--documents", own->documents,
                  concat("How much of it (default: ", controlVectorDocuments, ")"));
    gguf.setFooter("A control vector shifts every position, whatever --positions says.");
}

} // namespace headway::cli
