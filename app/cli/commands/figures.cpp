#include "app/cli/command.h"

#include "app/cli/commands/embeddings.h"
#include "app/cli/common_flags.h"
#include "app/cli/window_program.h"
#include "core/data/messages.h"
#include "core/model/site_grid.h"
#include "sessions/export_guard.h"
#include "sessions/figures/page.h"
#include "sessions/figures/request.h"
#include "sessions/report/report.h"
#include "sessions/request_json.h"
#include "sessions/store/probes.h"

namespace headway::cli {
namespace {

struct FigureOptions {
    FigureRequest request;
    std::string width = "screen";
    bool titled = false;
    bool bare = false;
    std::string caption;
};

FigureRequest requestOf(const Context& context, FigureRequest request) {
    const Options& options = context.options;
    request.kind = parseName<FigureKind>(options.figure);
    request.run = options.run;
    request.heads = options.heads;
    request.sorted = options.sorted;
    request.benefit = options.benefit;
    request.klBudget = options.klBudget;
    request.words.map.seed = options.seed;
    if (!options.head.empty()) {
        Database& database = context.workbench.database();
        const RunId run = options.run.value_or(latestProbeRun(database).value_or(0));
        request.head = parseAt(probedSite(database, run), options.head);
    }
    if (!options.axes.empty()) {
        request.axes = parseName<ScatterAxes>(options.axes);
    }
    return request;
}

/// What makes headway-gui load the same figure of `run`.
std::vector<std::string> flagsOf(const FigureRequest& request, RunId run) {
    std::vector<std::string> flags{concat("--run=", run),
                                   "--axes=" + nameOf(request.axes),
                                   "--view=" + toJsonText(request.words),
                                   "--fairness=" + request.fairness,
                                   "--quality=" + request.quality,
                                   "--colour=" + nameOf(request.colour)};
    if (request.heads) {
        flags.push_back("--heads=" + *request.heads);
    }
    if (request.head) {
        flags.push_back("--head=" + request.head->name());
    }
    if (request.sorted) {
        flags.emplace_back("--sorted");
    }
    if (request.benefit) {
        flags.push_back("--benefit=" + nameOf(*request.benefit));
    }
    if (request.klBudget) {
        flags.push_back("--kl-budget=" + dumpJson(*request.klBudget));
    }
    return flags;
}

/// In the form that the file's extension asks for.
std::string captionFor(const Path& file, const FigureContent& figure) {
    const std::string extension = asciiLower(file.extension().string());
    if (extension != ".txt" && extension != ".tex") {
        throw InputError(concat("The name ", file.string(), " does not tell the caption's format."),
                         "End it in .txt or .tex.");
    }
    return (extension == ".tex" ? figure.latexCaption() : figure.caption()) + "\n";
}

Report reportOn(const FigureContent& figure, const std::string& out, const std::string& caption) {
    Report report{{{"out", out},
                   {"run", figure.run},
                   {"caption", figure.caption()},
                   {"caption_latex", figure.latexCaption()}}};
    std::string what = "the " + nameOf(figure.kind());
    if (const auto* sweep = std::get_if<PlottedSweep>(&figure.plotted)) {
        report.json["run"] = sweep->run->request.setup.probeRun.value_or(0);
        report.json["sweep"] = figure.run;
    } else if (const auto* tradeoff = std::get_if<Tradeoff>(&figure.plotted)) {
        report.json["fairness"] = metricName(tradeoff->fairness);
        report.json["quality"] = metricName(tradeoff->quality);
        what = metricName(tradeoff->fairness) + " against " + metricName(tradeoff->quality);
    }
    report.text = concat(out.empty() ? "" : concat("Wrote ", what, " to ", out, "\n"),
                         caption.empty() ? "" : concat("Wrote the caption to ", caption, "\n"));
    return report;
}

Report figureCommand(Context& context, const FigureOptions& own) {
    Workbench& workbench = context.workbench;
    const std::string& out = context.options.out;
    if (out.empty() && own.caption.empty()) {
        throw InputError("--out is required, unless only the caption is wanted.",
                         "Add --out with a .png, .svg, .pdf or .csv file, or --caption with a .txt "
                         "or .tex file.");
    }
    const FigurePage page = pageOfWidth(own.width);
    context.openGivenSession(IfMissing::Refuse);
    requireNotASource(workbench, out);
    requireNotASource(workbench, own.caption);
    const FigureRequest request = requestOf(context, own.request);
    const FigureContent figure = loadFigure(workbench, request);
    const std::string caption = own.caption.empty() ? "" : captionFor(own.caption, figure);

    if (!out.empty() && figureFormatOf(out) == FigureFormat::Csv) {
        saveTable(figure.data, out);
    } else if (!out.empty()) {
        std::vector<std::string> flags = flagsOf(request, figure.run);
        flags.push_back("--width=" + own.width);
        flags.emplace_back(own.titled || (page.titled && !own.bare) ? "--titled" : "--bare");
        drawFigures(workbench.session().path(), {{nameOf(request.kind), out}}, flags);
    }
    if (!caption.empty()) {
        writeFile(own.caption, caption);
    }
    return reportOn(figure, out, own.caption);
}

Report reportCommand(Context& context) {
    const Path out = context.options.out;
    context.openGivenSession(IfMissing::Refuse);
    requireNotASource(context.workbench, out);
    const std::string extension = asciiLower(out.extension().string());
    if (extension != ".html" && extension != ".htm") {
        throw InputError(concat("The name ", out.string(), " is not that of a web page."),
                         "End it in .html. A browser can print the page as PDF.");
    }
    Json json;
    if (canDraw()) {
        json =
            parseJson(drawReport(context.workbench.session().path(), out), "headway-gui's reply");
    } else {
        const SessionReport report = gatherReport(context.workbench, context.progress());
        json = {{"runs", report.runs},
                {"runs_shown", report.runsInFull},
                {"figures", writeReport(report, {}, out)}};
        context.progress().warn("No figures were drawn, because this build has no headway-gui.");
    }
    json["out"] = out.string();
    return {json,
            concat("Wrote ", json["runs_shown"].get<int>(), " of ",
                   counted(json["runs"].get<int>(), "run"), " and ",
                   counted(json["figures"].get<int>(), "figure"), " to ", out.string(), "\n")};
}

} // namespace

void addFigureCommands(CommandLine& line) {
    Options& options = line.options();
    const auto own = std::make_shared<FigureOptions>();
    Flags figure = line.add(
        "export figure", "A figure, its data or its caption",
        [own](Context& context) { return figureCommand(context, *own); },
        Uses::Session | Uses::Heads);
    figure.add("name", options.figure, "Which one").required().oneOf(allNames<FigureKind>());
    figure.add("--out", options.out, "The .png, .svg or .pdf file, or a .csv for its data");
    figure.add("--caption", own->caption, "A .txt or .tex file for the caption");
    figure.add(
        "--width", own->width,
        "one-column, two-columns, slide, or a length such as 85mm or 3.3in (default: screen)");
    figure.addSwitch("--titled", own->titled, "Draw the title and caption at a paper's width too");
    figure.addSwitch("--bare", own->bare, "Leave them off at any width").excludes("--titled");
    figure.add("--run", options.run, "The run to draw (default: the latest that has this figure)");
    figure.add("--heads", options.heads, "The heatmap's outlined heads: K, or a list");
    figure.addSwitch("--sorted", options.sorted, "Sort each layer's heads by accuracy");
    figure.add("--head", options.head, "The scatter's head, as in L14H7, or its layer, as in L14");
    figure.add("--axes", options.axes, "The scatter's axes").oneOf(allNames<ScatterAxes>());
    figure.addChoice<ScatterColour>("--colour,--color", own->request.colour,
                                    "What colours the scatter's points");
    addTuningFlags(figure, options);
    addMapFlags(figure, own->request.words);
    figure.add("--word", own->request.words.word, "A word to mark on the map");
    figure.add("--fairness", own->request.fairness,
               "The audit's metric, as in stereoset.ss or bias-nli.fn");
    figure.add("--quality", own->request.quality, "The audit's other metric, as in glue.mean");

    addOut(line.add("export report", "The session as one HTML page", reportCommand, Uses::Session),
           options, "The .html file");
}

} // namespace headway::cli
