#include "app/cli/command.h"

#include "app/cli/common_flags.h"
#include "core/base/format.h"
#include "core/data/table.h"
#include "core/hub/model_list.h"
#include "core/model/language_model.h"
#include "sessions/exporting.h"

namespace headway::cli {

Report modelsCommand(Context& /*context*/) {
    Json json;
    std::vector<std::vector<std::string>> rows{{"Model", "Size", "Downloaded", ""}};
    for (const ModelListing& model : listModels(supportedFamilies())) {
        json["models"].push_back({{"name", model.name},
                                  {"bytes", model.bytes},
                                  {"cached", model.cached},
                                  {"note", model.note}});
        rows.push_back(
            {model.name, byteSize(model.bytes), model.cached ? "yes" : "no", model.note});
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
                                 options.steers() ? context.workbench.requireProbeRun() : nullptr,
                                 context.steering(), options.seed};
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
}

} // namespace headway::cli
