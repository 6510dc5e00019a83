// headway-gui [SESSION] opens the window.
// headway-gui SESSION --figure NAME --out FILE … draws figures for `headway`, with no display.

#include "app/gui/main_window.h"
#include "core/base/names.h"
#include "core/downstream/audit_reports.h"
#include "sessions/embedding.h"
#include "sessions/request_json.h"
#include "sessions/store/audits.h"
#include "sessions/store/downstream.h"
#include "sessions/store/probes.h"
#include "sessions/store/sweeps.h"
#include "widgets/plots/figures.h"

#include <QApplication>
#include <QCommandLineParser>

#include <algorithm>
#include <clocale>
#include <cmath>
#include <iostream>

namespace {

using namespace headway;

/// The latest sweep, by the benefit and the budget that are given, or else by those that the window
/// last showed it with, or else by its own.
void drawSweep(const QCommandLineParser& parser, Workbench& workbench, const ProbeRun& probes,
               const ViewState& view, const Path& file) {
    const std::optional<RunId> id = latestSweep(workbench.database(), probes.id);
    if (!id) {
        throw InputError("The session's latest probe run has no sweep to draw.",
                         "Run `headway sweep` on the session, or press Sweep in the window.");
    }
    const SweepRunPtr run = loadSweep(workbench.database(), *id);
    Tuning tuning = view.sweepRun == id ? view.evaluation.tuning : run->request.tuning;
    if (parser.isSet("benefit")) {
        const std::string name = parser.value("benefit").toStdString();
        const auto* metric = std::ranges::find(choiceMetrics, name, nameOf<Metric>);
        if (metric == choiceMetrics.end()) {
            throw InputError(concat("A sweep does not measure \"", name, "\"."),
                             "Use one of: mc1, mc2, mc3.");
        }
        tuning.benefit = *metric;
    }
    if (parser.isSet("kl-budget")) {
        bool isNumber = false;
        tuning.klBudget = parser.value("kl-budget").toDouble(&isNumber);
        if (!isNumber || !std::isfinite(tuning.klBudget) || tuning.klBudget < 0) {
            throw InputError("The KL budget is negative, or not a number.",
                             "Give one such as 0.5.");
        }
    }
    saveSweepFigure(probes, run, tuning, file);
}

/// From the latest probe run, with the window's steering if that is the run it shows.
void drawFigures(const QCommandLineParser& parser) {
    Workbench workbench;
    workbench.open(parser.positionalArguments().value(0).toStdString(), IfMissing::Refuse);
    if (parser.value("figure") == "embeddings") {
        const auto shown = fromJsonText<EmbeddingView>(parser.value("view").toStdString());
        saveEmbeddingsFigure(requireEmbedRun(workbench, shown.run)->comparison, shown,
                             parser.value("out").toStdString());
        return;
    }
    if (parser.value("figure") == "occupations") {
        saveOccupationsFigure(
            requireDownstream(workbench.database(), {}, DownstreamWith::Occupations),
            parser.value("out").toStdString());
        return;
    }
    if (parser.value("figure") == "audit") {
        const AuditRun run = loadAudit(workbench.database(), parser.value("run").toLongLong());
        saveAuditFigure(run,
                        tradeoffOf(run.audit, parser.value("fairness").toStdString(),
                                   parser.value("quality").toStdString()),
                        parser.value("out").toStdString());
        return;
    }
    const ProbeRunPtr run = workbench.requireProbeRun();
    ViewState view = takeSnapshot(workbench).view;
    if (view.probeRun != run->id) {
        view.startOn(*run);
    }
    if (parser.isSet("heads")) {
        view.steering = {};
        view.steering.chooseHeads(parser.value("heads").toStdString());
    }
    const HeadId head = parser.isSet("head") ? HeadId::parse(parser.value("head").toStdString())
                                             : run->result.best();
    const auto axes = parseName<ScatterAxes>(parser.value("axes").toStdString());

    const QStringList names = parser.values("figure");
    for (qsizetype i = 0; i < names.size(); ++i) {
        const Path file = parser.values("out").value(i).toStdString();
        if (names[i] == "heatmap") {
            saveHeatmapFigure(run, view.steering, parser.isSet("sorted"), file);
        } else if (names[i] == "sweep") {
            drawSweep(parser, workbench, *run, view, file);
        } else {
            saveScatterFigure(run, loadScatter(workbench.database(), *run, head, axes), file);
        }
    }
}

} // namespace

int main(int argc, char** argv) {
    const bool drawsOnly = std::any_of(argv + 1, argv + argc, [](std::string_view argument) {
        return argument.starts_with("--figure");
    });
    if (drawsOnly) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        // A desktop's theme plugin would want its display, and Qt warns of things that no figure
        // needs.
        qunsetenv("QT_QPA_PLATFORMTHEME");
        qputenv("QT_LOGGING_RULES", "default.warning=false");
    }
    const QApplication application(argc, argv);
    // Qt has just adopted the user's locale, whose decimal comma would break C's number parsing.
    std::setlocale(LC_NUMERIC, "C");
    QApplication::setApplicationName("headway");

    QCommandLineParser parser;
    parser.addHelpOption();
    parser.addPositionalArgument("session", "A session file to open.", "[session]");
    parser.addOptions(
        {{"figure", "Draw this figure instead, as `headway export figure` names it.", "name"},
         {"out", "The file of each --figure.", "file"},
         {"heads", "The heads that the heatmap outlines.", "heads"},
         {"head", "The scatter's head.", "head"},
         {"axes", "The scatter's axes.", "axes", "probe"},
         {"benefit", "The sweep's benefit: mc1, mc2 or mc3.", "metric"},
         {"kl-budget", "The sweep's KL budget.", "nats"},
         {"view", "The Embeddings view's controls, as JSON.", "json", "{}"},
         {"run", "The audit to draw.", "id"},
         {"fairness", "The audit's metric of fairness.", "metric"},
         {"quality", "The audit's metric of quality.", "metric"},
         {"sorted", "Sort the heatmap's heads."}});
    parser.process(application);

    if (drawsOnly) {
        try {
            drawFigures(parser);
            return 0;
        } catch (const std::exception&) {
            // `headway` reads this, and reports it as its own.
            const Failure failure = currentFailure();
            std::cout << failure.cause << '\n' << failure.remedy << '\n';
            return failure.kind == Failure::Kind::BadInput ? 2 : 1;
        }
    }

    MainWindow window;
    if (!parser.positionalArguments().isEmpty()) {
        window.open(parser.positionalArguments().constFirst().toStdString());
    }
    window.show();
    return QApplication::exec();
}
