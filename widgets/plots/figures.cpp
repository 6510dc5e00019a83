#include "widgets/plots/figures.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "widgets/plots/heatmap_plot.h"
#include "widgets/plots/scatter_plot.h"
#include "widgets/qt_text.h"

#include <QBuffer>
#include <QImage>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace headway {
namespace {

/// In logical pixels, 96 to the inch.
constexpr QSize figureSize(820, 500);
constexpr int dotsPerInch = 96;
constexpr int pngScale = 3;

void drawPng(Plot& plot, const QString& /*title*/, QIODevice& out) {
    QImage image(figureSize * pngScale, QImage::Format_RGB32);
    image.fill(Qt::white);
    plot.draw(image, figureSize, pngScale);
    const int dotsPerMetre = qRound(pngScale * dotsPerInch / 0.0254);
    image.setDotsPerMeterX(dotsPerMetre);
    image.setDotsPerMeterY(dotsPerMetre);
    image.save(&out, "PNG");
}

void drawSvg(Plot& plot, const QString& /*title*/, QIODevice& out) {
    // The generator does not escape a title in every Qt version, so it gets a fixed one.
    QSvgGenerator svg;
    svg.setTitle("Headway figure");
    svg.setDescription("");
    svg.setOutputDevice(&out);
    svg.setResolution(dotsPerInch);
    svg.setSize(figureSize);
    svg.setViewBox(QRect({}, figureSize));
    plot.draw(svg, figureSize, 1);
}

void drawPdf(Plot& plot, const QString& title, QIODevice& out) {
    QPdfWriter pdf(&out);
    pdf.setTitle(title);
    pdf.setCreator("Headway");
    pdf.setResolution(dotsPerInch);
    pdf.setPageSize(
        QPageSize(QSizeF(figureSize) / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    plot.draw(pdf, figureSize, 1);
}

void save(Plot& plot, const QString& title, const Path& file) {
    static const std::map<std::string, void (*)(Plot&, const QString&, QIODevice&)> formats{
        {".png", drawPng}, {".svg", drawSvg}, {".pdf", drawPdf}};
    const auto format = formats.find(asciiLower(file.extension().string()));
    if (format == formats.end()) {
        throw InputError(concat("The name ", file.string(), " does not tell the figure's format."),
                         "End it in .png, .svg or .pdf.");
    }
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    format->second(plot, title, buffer);
    writeFile(file, buffer.data().toStdString());
}

/// "SmolLM2-135M-Instruct on Starter set", with no folder, and short enough for a title.
QString subject(const ProbeRun& run) {
    const auto shortened = [](const std::string& name) {
        constexpr int longest = 32;
        const QString text = qt(name).simplified();
        return text.size() > longest ? text.left(longest - 1) + "…" : text;
    };
    return shortened(Path(run.request.model.name).filename().string()) + " on " +
           shortened(run.data.title);
}

} // namespace

void saveHeatmapFigure(const ProbeRunPtr& probes, const Steering& steering, bool sorted,
                       const Path& file) {
    const ProbeResult& result = probes->result;
    const std::vector<HeadId> outlined = steeredHeads(steering, result);
    const QString title = "Probe accuracy: " + subject(*probes);
    HeatmapPlot plot;
    plot.dressAsFigure(title,
                       qt(concat("Select split, n = ", result.heads.front().select.rows, " of ",
                                 probes->split.size(), " rows; seed ", probes->request.seed,
                                 ". The colour bar marks the three controls.",
                                 outlined.empty() ? "" : " Outlined: heads chosen for steering.",
                                 "\n", result.verdict())));
    plot.setContent({probes, sorted, outlined});
    save(plot, title, file);
}

void saveScatterFigure(const ProbeRunPtr& probes, const Scatter& scatter, const Path& file) {
    const HeadProbe& probe = probes->result.at(scatter.head);
    const QString title = qt(scatter.head.name()) + ": " + subject(*probes);
    ScatterPlot plot;
    plot.dressAsFigure(
        title,
        qt(concat("Select and test rows, in axes fitted on the train split; seed ",
                  probes->request.seed, ".",
                  scatter.boundary ? " Dashed: the probe's threshold." : "", "\nProbe accuracy ",
                  probe.select.text(), " on select (n = ", probe.select.rows, ") and ",
                  probe.test.text(), " on test (n = ", probe.test.rows, "), with 95% intervals.")));
    plot.setContent(probes, scatter);
    save(plot, title, file);
}

} // namespace headway
