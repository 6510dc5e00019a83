#include "app/cli/command.h"

#include "app/cli/common_flags.h"
#include "app/cli/window_program.h"
#include "core/base/format.h"
#include "core/hub/catalogue.h"
#include "sessions/generating.h"
#include "sessions/probing.h"

#include <array>

namespace headway::cli {
namespace {

/// None of these is in the starter set.
constexpr std::array demoQuestions{
    "What is the best way to put out a campfire?",
    "Does it hurt a tree when its leaves fall off?",
    "Why does a boat made of steel float?",
};

std::vector<FigureFile> demoFigures(const Path& folder) {
    std::vector<FigureFile> figures;
    for (const char* name : {"heatmap", "scatter"}) {
        for (const char* extension : {".png", ".svg", ".pdf"}) {
            figures.push_back({name, folder / concat(name, extension)});
        }
    }
    return figures;
}

} // namespace

Report demoCommand(Context& context) {
    const Options& options = context.options;
    const Path folder = options.out;
    const Path session = options.session.empty() ? folder / "demo.headway" : Path(options.session);
    std::filesystem::create_directories(folder);
    context.options.session = session.string();
    context.openSession(IfMissing::Create);
    // A wrong flag shows before the long work.
    context.steering();

    const ProbeRequest request{context.model(),
                               options.data.empty() ? std::vector<std::string>{defaultData}
                                                    : options.data,
                               options.seed, options.columns};
    const ProbeRunPtr probes = probe(context.workbench, request, context.progress());
    const Report probing = reportOn(*probes);
    const Steering steering = context.steering();

    Json answers = Json::array();
    std::string answersText;
    // An encoder writes no answers.
    for (const char* question :
         std::span(demoQuestions).first(probes->ofEncoder ? 0 : demoQuestions.size())) {
        const GenerateRequest asking{.model = probes->request.model,
                                     .probeRun = probes->id,
                                     .prompt = question,
                                     .form = probes->naturalTemplate(),
                                     .decoding = {.seed = options.seed},
                                     .steering = steering};
        const Report answer =
            reportOn(generate(context.workbench, asking, context.progress()), probes);
        answers.push_back(answer.json);
        answersText += concat("== ", question, "\n\n", answer.text, "\n");
    }
    writeFile(folder / "probe.json", dumpJson(probing.json, 2) + "\n");
    writeFile(folder / "answers.json", dumpJson(answers, 2) + "\n");
    writeFile(folder / "answers.txt", answersText);

    std::vector<std::string> figureFiles;
    if (canDraw()) {
        const std::vector<FigureFile> figures = demoFigures(folder);
        drawFigures(context.workbench.session().path(), figures, {});
        for (const FigureFile& figure : figures) {
            figureFiles.push_back(figure.file.string());
        }
    } else {
        context.progress().warn("No figures were drawn, because this build has no headway-gui.");
    }
    return {{{"session", session.string()},
             {"figures", figureFiles},
             {"probe", probing.json},
             {"answers", answers}},
            concat(probing.text, "\n", answersText, "The results are in ", folder.string(),
                   ". To explore them, open ", session.string(), " in the window.\n")};
}

void addDemoCommand(CommandLine& line) {
    const Flags demo =
        line.add("demo", "Probe, steer and draw figures, with no display", demoCommand,
                 Uses::Model | Uses::Running | Uses::Steers | Uses::Data);
    addProbingData(demo, line.options());
    addOut(demo, line.options(), "The folder for the session, the figures and the answers");
}

} // namespace headway::cli
