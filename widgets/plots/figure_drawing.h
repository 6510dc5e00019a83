#pragma once

#include "sessions/figures/content.h"
#include "sessions/figures/page.h"
#include "widgets/plots/figures.h"

#include <QByteArray>
#include <QImage>
#include <QSizeF>

// Draws any figure on any page. All of it belongs to the GUI thread.

namespace headway {

/// In inches.
QSizeF sizeOfFigure(const FigureContent& figure, const FigurePage& page);
/// At three times its logical pixels, which at a paper's width is 336 dpi.
QImage figureImage(const FigureContent& figure, const FigurePage& page);
/// The content of its file. SVG and PDF hold shapes and text, and a bitmap for a huge scatter.
QByteArray figureBytes(const FigureContent& figure, const FigurePage& page, FigureFormat format);
/// In the format that the extension names.
void saveFigure(const FigureContent& figure, const FigurePage& page, const Path& file);
/// An SvgDrawer.
std::string drawForReport(const FigureContent& figure);

} // namespace headway
