// headway-gui [SESSION] opens the window.
// With --figure NAME --out FILE … or --report FILE, it draws for `headway`, with no display.

#include "app/gui/main_window.h"
#include "app/gui/program_icon.h"
#include "app/gui/theme.h"
#include "app/gui/window_layout.h"
#include "core/base/names.h"
#include "sessions/export_guard.h"
#include "sessions/figures/request.h"
#include "sessions/report/report.h"
#include "sessions/request_json.h"
#include "widgets/plots/figure_drawing.h"

#include <QApplication>
#include <QCommandLineParser>

#include <algorithm>
#include <clocale>
#include <cmath>
#include <iostream>

namespace {

using namespace headway;

FigureRequest requestOf(const QCommandLineParser& parser) {
    const auto text = [&](const char* flag) { return parser.value(flag).toStdString(); };
    FigureRequest request{.sorted = parser.isSet("sorted"),
                          .axes = parseName<ScatterAxes>(text("axes")),
                          .words = fromJsonText<EmbeddingView>(text("view")),
                          .fairness = text("fairness"),
                          .quality = text("quality"),
                          .colour = parseName<ScatterColour>(text("colour"))};
    request.run = parser.isSet("run") ? parser.value("run").toLongLong() : request.words.run;
    if (parser.isSet("heads")) {
        request.heads = text("heads");
    }
    if (parser.isSet("head")) {
        request.head = HeadId::parse(text("head"));
    }
    if (parser.isSet("benefit")) {
        request.benefit = parseName<Metric>(text("benefit"));
    }
    if (parser.isSet("kl-budget")) {
        bool isNumber = false;
        const double budget = parser.value("kl-budget").toDouble(&isNumber);
        request.klBudget = isNumber ? budget : NAN;
    }
    return request;
}

void draw(const QCommandLineParser& parser) {
    Workbench workbench;
    workbench.open(parser.positionalArguments().value(0).toStdString(), IfMissing::Refuse);
    if (parser.isSet("report")) {
        const Path file = parser.value("report").toStdString();
        requireNotASource(workbench, file);
        const SessionReport report = gatherReport(workbench, {});
        const int figures = writeReport(report, drawForReport, file);
        std::cout << concat("{\"runs\": ", report.runs, ", \"runs_shown\": ", report.runsInFull,
                            ", \"figures\": ", figures, "}\n");
    }
    FigureRequest request = requestOf(parser);
    FigurePage page = pageOfWidth(parser.value("width").toStdString());
    page.titled = parser.isSet("titled") || (page.titled && !parser.isSet("bare"));
    const QStringList names = parser.values("figure");
    for (qsizetype i = 0; i < names.size(); ++i) {
        const Path file = parser.values("out").value(i).toStdString();
        requireNotASource(workbench, file);
        request.kind = parseName<FigureKind>(names[i].toStdString());
        saveFigure(loadFigure(workbench, request), page, file);
    }
}

} // namespace

int main(int argc, char** argv) {
    const bool drawsOnly = std::any_of(argv + 1, argv + argc, [](std::string_view argument) {
        return argument.starts_with("--figure") || argument.starts_with("--report");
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
         {"colour", "What colours the scatter's points.", "colour", "label"},
         {"benefit", "The sweep's benefit: mc1, mc2 or mc3.", "metric"},
         {"kl-budget", "The sweep's KL budget.", "nats"},
         {"view", "The Embeddings view's controls, as JSON.", "json", "{}"},
         {"run", "The run to draw.", "id"},
         {"width", "The figure's width.", "width", "screen"},
         {"titled", "Draw its title and caption."},
         {"bare", "Leave them off."},
         {"report", "Write the session's report instead.", "file"},
         {"fairness", "The audit's metric of fairness.", "metric"},
         {"quality", "The audit's metric of quality.", "metric"},
         {"sorted", "Sort the heatmap's heads."}});
    parser.process(application);

    if (drawsOnly) {
        try {
            draw(parser);
            return 0;
        } catch (const std::exception&) {
            // `headway` reads this, and reports it as its own.
            const Failure failure = currentFailure();
            std::cout << failure.cause << '\n' << failure.remedy << '\n';
            return failure.kind == Failure::Kind::BadInput ? 2 : 1;
        }
    }

    QGuiApplication::setDesktopFileName("headway");
    QApplication::setWindowIcon(programIcon());
    applyTheme(storedTheme());
    MainWindow window;
    keepLayout(window);
    if (!parser.positionalArguments().isEmpty()) {
        window.open(parser.positionalArguments().constFirst().toStdString());
    }
    window.show();
    return QApplication::exec();
}
