#include "widgets/plots/figures.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/names.h"
#include "core/embed/word_reports.h"
#include "sessions/audit_run.h"
#include "sessions/downstream_reports.h"
#include "sessions/probing.h"
#include "widgets/plots/audit_plot.h"
#include "widgets/plots/heatmap_plot.h"
#include "widgets/plots/occupation_plot.h"
#include "widgets/plots/scatter_plot.h"
#include "widgets/plots/sweep_plot.h"
#include "widgets/plots/word_map_plot.h"
#include "widgets/qt_text.h"

#include <QBuffer>
#include <QImage>
#include <QPdfWriter>
#include <QSvgGenerator>
#include <QTextLayout>

namespace headway {
namespace {

/// In logical pixels, 96 to the inch.
constexpr QSize onePanel(820, 500);
constexpr QSize fourPanels(1040, 640);
constexpr int dotsPerInch = 96;
constexpr int pngScale = 3;

void drawPng(Plot& plot, QSize size, const QString& /*title*/, QIODevice& out) {
    QImage image(size * pngScale, QImage::Format_RGB32);
    image.fill(Qt::white);
    plot.draw(image, size, pngScale);
    const int dotsPerMetre = qRound(pngScale * dotsPerInch / 0.0254);
    image.setDotsPerMeterX(dotsPerMetre);
    image.setDotsPerMeterY(dotsPerMetre);
    image.save(&out, "PNG");
}

void drawSvg(Plot& plot, QSize size, const QString& /*title*/, QIODevice& out) {
    // The generator does not escape a title in every Qt version, so it gets a fixed one.
    QSvgGenerator svg;
    svg.setTitle("Headway figure");
    svg.setDescription("");
    svg.setOutputDevice(&out);
    svg.setResolution(dotsPerInch);
    svg.setSize(size);
    svg.setViewBox(QRect({}, size));
    plot.draw(svg, size, 1);
}

void drawPdf(Plot& plot, QSize size, const QString& title, QIODevice& out) {
    QPdfWriter pdf(&out);
    pdf.setTitle(title);
    pdf.setCreator("Headway");
    pdf.setResolution(dotsPerInch);
    pdf.setPageSize(
        QPageSize(QSizeF(size) / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    plot.draw(pdf, size, 1);
}

void save(Plot& plot, QSize size, const QString& title, const Path& file) {
    static const std::map<std::string, void (*)(Plot&, QSize, const QString&, QIODevice&)> formats{
        {".png", drawPng}, {".svg", drawSvg}, {".pdf", drawPdf}};
    const auto format = formats.find(asciiLower(file.extension().string()));
    if (format == formats.end()) {
        throw InputError(concat("The name ", file.string(), " does not tell the figure's format."),
                         "End it in .png, .svg or .pdf.");
    }
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    format->second(plot, size, title, buffer);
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

/// Breaks the paragraphs of a caption into lines that fit the figure.
QString wrapped(const QString& caption, QFont font, QSize size) {
    font.setPixelSize(Plot::captionPixels);
    QStringList lines;
    for (const QString& paragraph : caption.split('\n')) {
        QTextLayout layout(paragraph, font);
        layout.beginLayout();
        for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
            line.setLineWidth(size.width() - 50);
            lines.append(paragraph.mid(line.textStart(), line.textLength()).trimmed());
        }
        layout.endLayout();
    }
    return lines.join('\n');
}

} // namespace

void saveHeatmapFigure(const ProbeRunPtr& probes, const Steering& steering, bool sorted,
                       const Path& file) {
    const ProbeResult& result = probes->result;
    const std::vector<HeadId> outlined = steeredHeads(steering, *probes);
    const QString title = "Probe accuracy: " + subject(*probes);
    HeatmapPlot plot;
    plot.dressAsFigure(title,
                       qt(concat("Select split, n = ", result.heads.front().select.rows, " of ",
                                 probes->split.size(), " rows; seed ", probes->request.seed,
                                 ". The colour bar marks the three controls.",
                                 outlined.empty() ? "" : " Outlined: heads chosen for steering.",
                                 "\n", result.verdict())));
    plot.setContent({probes, sorted, outlined});
    save(plot, onePanel, title, file);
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
    save(plot, onePanel, title, file);
}

void saveSweepFigure(const ProbeRun& probes, const SweepRunPtr& run, const Tuning& tuning,
                     const Path& file) {
    const Sweep& sweep = run->sweep;
    const QString title = "Steering sweep: " + subject(probes);
    const std::string caption = concat(
        "The two folds' select questions, n = ", sweep.questions, "; drift on ", sweep.documents,
        " documents; ", nameOf(run->request.direction), " directions; seed ",
        run->request.setup.seed, ". Hatched: over the KL budget. Outlined: the best within it.\n",
        verdictOn(sweep, tuning));
    SweepPlot plot;
    plot.dressAsFigure(title, wrapped(qt(caption), plot.font(), fourPanels));
    plot.setContent({run, tuning});
    save(plot, fourPanels, title, file);
}

void saveOccupationsFigure(const DownstreamRun& run, const Path& file) {
    const QString title = "Gaps by occupation: " + qt(subjectOf(run)).simplified().left(70);
    const std::string caption = concat(
        run.findings.occupations.size(),
        " occupations, sorted by their gap, with 95% intervals; grey where those hold 0. ",
        run.seeds.size() > 1 ? concat("Mean of ", run.seeds.size(), " seeds from ") : "Seed ",
        run.request.seed, ".");
    OccupationPlot plot;
    plot.dressAsFigure(title, wrapped(qt(caption), plot.font(), onePanel));
    plot.setOccupations(run.findings.occupations, qt(occupationMeasure(run)));
    save(plot, onePanel, title, file);
}

void saveAuditFigure(const AuditRun& run, const Tradeoff& tradeoff, const Path& file) {
    if (tradeoff.points.empty()) {
        throw InputError(concat("No model has both ", tradeoff.fairness.label, " and ",
                                tradeoff.quality.label, "."),
                         "Choose other metrics.");
    }
    const QString title = "Fairness against quality";
    const Tradeoff::Point& first = tradeoff.points.front();
    const std::string caption =
        concat("Each model's 95% intervals, with n = ", first.fairness.count, " upward and ",
               first.quality.count, " across; ",
               run.request.seeds > 1 ? concat(run.request.seeds, " seeds from ") : "seed ",
               run.request.seed,
               ". Hollow: the reference. Intervals that overlap may still hide a paired "
               "change, which the audit's table gives.\n",
               debiasingLimits);
    AuditPlot plot;
    plot.dressAsFigure(title, wrapped(qt(caption), plot.font(), onePanel));
    plot.setTradeoff(tradeoff);
    save(plot, onePanel, title, file);
}

void saveEmbeddingsFigure(const WordComparison& comparison, const EmbeddingView& view,
                          const Path& file) {
    const auto maps = std::make_shared<const WordMaps>(mapWords(comparison, view.map));
    const QSize size(std::max(onePanel.width(), 420 * static_cast<int>(maps->models.size())), 720);
    const QString title = qt(titleOf(view.map.kind));
    WordMapPlot plot;
    plot.dressAsFigure(title, wrapped(qt(captionOf(*maps)), plot.font(), size));
    plot.setContent({maps, view.blend, view.word});
    save(plot, size, title, file);
}

} // namespace headway
