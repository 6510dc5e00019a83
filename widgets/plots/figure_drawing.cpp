#include "widgets/plots/figure_drawing.h"

#include "widgets/plots/audit_plot.h"
#include "widgets/plots/heatmap_plot.h"
#include "widgets/plots/occupation_plot.h"
#include "widgets/plots/scatter_plot.h"
#include "widgets/plots/sweep_plot.h"
#include "widgets/plots/word_map_plot.h"
#include "widgets/plots/wrapped_text.h"
#include "widgets/qt_text.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include <algorithm>

namespace headway {
namespace {

// Plots are laid out in logical pixels, with text of 11 to 14 of them. How many go to the inch sets
// the text's size in print: on paper, 7.1 to 9 pt.
constexpr int screenDpi = 96;
constexpr int paperDpi = 112;
constexpr int slideDpi = 72;
constexpr int pngScale = 3;
/// Below this width, the panels of one figure stand above each other.
constexpr int sideBySideWidth = 700;

std::unique_ptr<Plot> plotOf(const PlottedHeads& heads) {
    auto plot = std::make_unique<HeatmapPlot>();
    plot->setContent({heads.probes, heads.sorted, heads.outlined, {}, heads.map});
    return plot;
}

std::unique_ptr<Plot> plotOf(const PlottedExamples& examples) {
    auto plot = std::make_unique<ScatterPlot>();
    plot->setContent(examples.probes, examples.scatter);
    plot->setKinds(examples.kinds);
    return plot;
}

std::unique_ptr<Plot> plotOf(const PlottedSweep& sweep) {
    auto plot = std::make_unique<SweepPlot>();
    plot->setContent({sweep.run, sweep.tuning});
    return plot;
}

std::unique_ptr<Plot> plotOf(const PlottedWords& words) {
    auto plot = std::make_unique<WordMapPlot>();
    plot->setContent({words.maps, words.blend, words.word});
    return plot;
}

std::unique_ptr<Plot> plotOf(const PlottedOccupations& gaps) {
    auto plot = std::make_unique<OccupationPlot>();
    plot->setOccupations(gaps.occupations, qt(gaps.measure));
    return plot;
}

std::unique_ptr<Plot> plotOf(const Tradeoff& tradeoff) {
    auto plot = std::make_unique<AuditPlot>();
    plot->setTradeoff(tradeoff);
    return plot;
}

QSize sizeOnScreen(const FigureContent& figure) {
    if (const auto* words = std::get_if<PlottedWords>(&figure.plotted)) {
        return {std::max(820, 420 * static_cast<int>(words->maps->models.size())), 720};
    }
    return figure.kind() == FigureKind::Sweep ? QSize(1040, 640) : QSize(820, 500);
}

/// Each plot picks its layout by the shape that this gives it.
int heightOnPaper(const FigureContent& figure, int width) {
    const bool narrow = width < sideBySideWidth;
    if (const auto* sweep = std::get_if<PlottedSweep>(&figure.plotted)) {
        const int rows = static_cast<int>(sweep->run->sweep.heads.size());
        const int grids = 3 * (25 + std::max(66, 18 * rows)) + 40;
        return narrow ? std::max(grids * 7 / 4, width + 1)
                      : std::clamp(grids, width * 11 / 20, width);
    }
    if (const auto* words = std::get_if<PlottedWords>(&figure.plotted)) {
        const int panels = static_cast<int>(words->maps->models.size());
        return narrow && panels > 1 ? std::max(std::min(420 * panels, 900), width * 3 / 2)
                                    : std::max(460, width * 3 / 4);
    }
    if (const auto* gaps = std::get_if<PlottedOccupations>(&figure.plotted);
        gaps != nullptr && narrow) {
        return 100 + 16 * std::clamp(static_cast<int>(gaps->occupations.size()), 5, 36);
    }
    return std::max(310, width / 2);
}

/// A figure, ready to be drawn.
struct Sheet {
    std::unique_ptr<Plot> plot;
    QSize size;
    int dotsPerInch = screenDpi;
};

Sheet sheetOf(const FigureContent& figure, const FigurePage& page) {
    Sheet sheet{std::visit([](const auto& plotted) { return plotOf(plotted); }, figure.plotted),
                sizeOnScreen(figure)};
    if (page.use != FigurePage::Use::Screen) {
        const bool slide = page.use == FigurePage::Use::Slide;
        sheet.dotsPerInch = slide ? slideDpi : paperDpi;
        const int width = qRound(page.inches * sheet.dotsPerInch);
        sheet.size = {width, slide ? width * 9 / 16 : heightOnPaper(figure, width)};
    }
    if (!page.titled) {
        sheet.plot->dressAsFigure({}, {});
        return sheet;
    }
    // Hinting would make the lines narrower here than in print.
    QFont font("DejaVu Sans");
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setPixelSize(Plot::captionPixels);
    const QString caption = wrappedText(qt(figure.legend), font, sheet.size.width() - 30);
    const int captionHeight = QFontMetrics(font).size(0, caption).height();
    font.setBold(true);
    font.setPixelSize(14);
    const QString title = wrappedText(qt(figure.title), font, sheet.size.width() - 30);
    sheet.plot->dressAsFigure(title, caption);
    if (page.use == FigurePage::Use::Paper) {
        sheet.size.rheight() += QFontMetrics(font).size(0, title).height() + captionHeight + 34;
    }
    return sheet;
}

QByteArray svgOf(const Sheet& sheet) {
    QBuffer buffer;
    QSvgGenerator svg;
    // The generator does not escape a title in every Qt version, so it gets a fixed one.
    svg.setTitle("Headway figure");
    svg.setDescription("");
    svg.setOutputDevice(&buffer);
    svg.setResolution(sheet.dotsPerInch);
    svg.setSize(sheet.size);
    svg.setViewBox(QRect({}, sheet.size));
    sheet.plot->draw(svg, sheet.size, 1);

    // It passes on characters that XML forbids, and writes a group for every change of the pen.
    static const QRegularExpression forbidden(R"([\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}])");
    static const QRegularExpression emptyGroup(R"(<g [^>]*>\s*</g>\s*)");
    return QString::fromUtf8(buffer.data())
        .replace(forbidden, " ")
        .remove(emptyGroup)
        // Verdana, which the other systems have, is as wide.
        .replace(R"(font-family="DejaVu Sans")", R"(font-family="DejaVu Sans,Verdana,sans-serif")")
        .toUtf8();
}

QByteArray pdfOf(const Sheet& sheet, const QString& title) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setTitle(title);
    pdf.setCreator("Headway");
    pdf.setResolution(sheet.dotsPerInch);
    pdf.setPageSize(QPageSize(QSizeF(sheet.size) / sheet.dotsPerInch, QPageSize::Inch, {},
                              QPageSize::ExactMatch));
    pdf.setPageMargins({});
    sheet.plot->draw(pdf, sheet.size, 1);
    return buffer.data();
}

} // namespace

QSizeF sizeOfFigure(const FigureContent& figure, const FigurePage& page) {
    const Sheet sheet = sheetOf(figure, page);
    return QSizeF(sheet.size) / sheet.dotsPerInch;
}

QImage figureImage(const FigureContent& figure, const FigurePage& page) {
    const Sheet sheet = sheetOf(figure, page);
    QImage image(sheet.size * pngScale, QImage::Format_RGB32);
    image.fill(Qt::white);
    sheet.plot->draw(image, sheet.size, pngScale);
    const int dotsPerMetre = qRound(pngScale * sheet.dotsPerInch / 0.0254);
    image.setDotsPerMeterX(dotsPerMetre);
    image.setDotsPerMeterY(dotsPerMetre);
    return image;
}

QByteArray figureBytes(const FigureContent& figure, const FigurePage& page, FigureFormat format) {
    if (format == FigureFormat::Csv) {
        return QByteArray::fromStdString(formatTable(figure.data, TableFormat::Csv));
    }
    if (format == FigureFormat::Png) {
        QBuffer buffer;
        figureImage(figure, page).save(&buffer, "PNG");
        return buffer.data();
    }
    const Sheet sheet = sheetOf(figure, page);
    return format == FigureFormat::Svg ? svgOf(sheet) : pdfOf(sheet, qt(figure.title));
}

void saveFigure(const FigureContent& figure, const FigurePage& page, const Path& file) {
    writeFile(file, figureBytes(figure, page, figureFormatOf(file)).toStdString());
}

std::string drawForReport(const FigureContent& figure) {
    const double inches = figure.kind() == FigureKind::Embeddings ? 9 : 7.5;
    return figureBytes(figure, {FigurePage::Use::Paper, inches, false}, FigureFormat::Svg)
        .toStdString();
}

} // namespace headway
