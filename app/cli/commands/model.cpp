#include "app/cli/command.h"

#include "app/cli/common_flags.h"
#include "app/cli/concept_flags.h"
#include "core/base/format.h"
#include "core/base/memory.h"
#include "core/data/table.h"
#include "core/hub/model_list.h"
#include "core/hub/other_formats.h"
#include "core/model/language_model.h"
#include "core/model/memory_need.h"
#include "sessions/exporting.h"

namespace headway::cli {
namespace {

Report memoryCommand(Context& context) {
    context.openSession(IfMissing::Refuse);
    const ModelChoice choice = context.model();
    const ModelFiles files = ModelFiles::open(choice.name, choice.revision, context.progress());
    const Path config = fetchConfig(files, context.progress());
    const std::int64_t free = availableMemory();
    // How much a GPU has free is not known.
    const bool judged = choice.compute.device == "cpu";

    Json byPrecision;
    std::vector<std::vector<std::string>> rows{
        {"Precision", "Weights", "Needed", judged ? "Fits" : ""}};
    for (const std::string& name : allNames<Precision>()) {
        const MemoryNeed need = memoryNeed(config, files.name(), parseName<Precision>(name));
        const bool fits = need.total <= free;
        byPrecision[name] = {{"weights", need.weights},
                             {"needed", need.total},
                             {"fits", judged ? Json(fits) : Json()}};
        const char* verdict = fits ? "yes" : "no";
        rows.push_back({name, byteSize(need.weights), byteSize(need.total), judged ? verdict : ""});
    }
    Json json = byPrecision[nameOf(choice.compute.precision)];
    json.update({{"model", files.name()},
                 {"dtype", nameOf(choice.compute.precision)},
                 {"free", judged ? Json(free) : Json()},
                 {"by_dtype", byPrecision}});
    return {json, concat(oneLine(files.name()),
                         judged ? concat(", with ", byteSize(free), " of memory free") : "", "\n",
                         alignColumns(rows))};
}

} // namespace

Report modelsCommand(Context& context) {
    Json json;
    std::vector<std::vector<std::string>> rows{{"Model", "Size", "Memory", "Downloaded", ""}};
    for (const ModelListing& model : listModels(supportedFamilies())) {
        const auto need = memoryNeedOnDisk(model.name, context.options.compute.precision);
        json["models"].push_back({{"name", model.name},
                                  {"bytes", model.bytes},
                                  {"memory", need ? Json(need->total) : Json()},
                                  {"cached", model.cached},
                                  {"note", model.note}});
        rows.push_back({model.name, byteSize(model.bytes), need ? byteSize(need->total) : "",
                        model.cached ? "yes" : "no", model.note});
    }
    return {json, alignColumns(rows)};
}

Report tokenizeCommand(Context& context) {
    context.openSession(IfMissing::Create);
    std::vector<std::string> texts;
    for (const std::string& file : context.options.data) {
        const Table table = readTable(readFile(file), file, {{{{"text"}}}});
        for (const Row& row : table.rows) {
            texts.push_back(table.text(row, 0));
        }
    }
    const Tokenizer tokenizer = loadTokenizer(context.model(), context.progress());
    Report report{{{"ids", Json::array()}}};
    for (const std::string& text : texts) {
        report.json["ids"].push_back(tokenizer.encode(text));
        report.text += dumpJson(report.json["ids"].back()) + "\n";
    }
    return report;
}

Report captureCommand(Context& context) {
    const Options& options = context.options;
    context.openSession(options.steers() ? IfMissing::Refuse : IfMissing::Create);
    const CaptureRequest request{context.model(), options.text,
                                 options.steers() ? mainRun(context) : nullptr, context.steering(),
                                 options.seed};
    const TokenIds ids = exportCapture(context.workbench, request, options.out, context.progress());
    return {{{"out", options.out}, {"input_ids", ids}},
            concat("Wrote the logits and heads of ", ids.size(), " tokens to ", options.out, "\n")};
}

void addModelCommands(CommandLine& line) {
    Options& options = line.options();
    Flags capture =
        line.add("capture", "Write one text's logits and head activations", captureCommand,
                 Uses::Session | Uses::Model | Uses::Running | Uses::Steers);
    capture.add("--text", options.text, "The text").required();
    addOut(capture, options, "The .safetensors file");

    line.add("tokenize", "Print token ids", tokenizeCommand,
             Uses::Session | Uses::Model | Uses::Data)
        .add("--data", options.data, "A JSONL file of {\"text\": …} rows")
        .required();
    line.add("models", "List suggested and downloaded models", modelsCommand, Uses::Nothing);
    line.add("memory", "Show the memory that a model needs, without loading it", memoryCommand,
             Uses::Session | Uses::Model | Uses::Running);
}

} // namespace headway::cli
