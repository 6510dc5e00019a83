#pragma once

#include "core/base/files.h"

// The page that a figure is drawn on, and the file that holds it.

namespace headway {

struct FigurePage {
    enum class Use {
        Screen, ///< Each figure at a size of its own.
        Paper,  ///< `inches` wide, as high as the figure needs, with text of 7 to 9 pt.
        Slide,  ///< 16:9, with larger text.
    };

    Use use = Use::Screen;
    double inches = 0;
    /// Whether the title and the caption are drawn. A paper sets them itself.
    bool titled = true;

    bool operator==(const FigurePage&) const = default;
};

/// "screen", "one-column", "two-columns", "slide", or a length in mm, cm, in or TeX's pt. Throws
/// InputError for anything else, and for a width that no figure fits.
FigurePage pageOfWidth(std::string_view width);

enum class FigureFormat { Png, Svg, Pdf, Csv };

/// By the extension. Throws InputError for an unknown one.
FigureFormat figureFormatOf(const Path& file);

} // namespace headway
