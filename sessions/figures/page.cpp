#include "sessions/figures/page.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/data/messages.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace headway {
namespace {

constexpr double millimetresPerInch = 25.4;
constexpr double narrowestMillimetres = 70;
constexpr double widestMillimetres = 500;

FigurePage paper(double inches) {
    return {FigurePage::Use::Paper, inches, false};
}

} // namespace

FigurePage pageOfWidth(std::string_view width) {
    static const std::map<std::string, FigurePage> presets{
        {"screen", {}},
        {"column", paper(3.25)},
        {"one-column", paper(3.25)},
        {"two-column", paper(6.75)},
        {"two-columns", paper(6.75)},
        {"slide", {FigurePage::Use::Slide, 40.0 / 3, true}}};
    static const std::map<std::string_view, double> perInch{{"mm", millimetresPerInch},
                                                            {"cm", 2.54},
                                                            {"in", 1},
                                                            {"inch", 1},
                                                            {"inches", 1},
                                                            {"pt", 72.27}};

    std::string text = asciiLower(trimmed(width));
    if (const auto preset = presets.find(text); preset != presets.end()) {
        return preset->second;
    }
    std::ranges::replace(text, ',', '.');
    double length = 0;
    const char* end = text.data() + text.size();
    const auto [rest, fault] = std::from_chars(text.data(), end, length);
    const auto unit = perInch.find(trimmed({rest, end}));
    if (fault != std::errc() || unit == perInch.end()) {
        throw InputError(excerpt(width) + " is not a figure's width.",
                         "Use one-column, two-columns, slide or screen, or a length with its unit, "
                         "such as 85mm, 3.3in or 219pt.");
    }
    const double inches = length / unit->second;
    const double millimetres = inches * millimetresPerInch;
    const bool fits =
        millimetres > narrowestMillimetres - 0.01 && millimetres < widestMillimetres + 0.01;
    if (!fits) {
        throw InputError(concat("A figure cannot be ", fixed(millimetres, 1), " mm wide."),
                         concat("Give a width from ", narrowestMillimetres,
                                " mm, the least that its text fits in, to ", widestMillimetres,
                                " mm."));
    }
    return paper(inches);
}

FigureFormat figureFormatOf(const Path& file) {
    static const std::map<std::string, FigureFormat> formats{{".png", FigureFormat::Png},
                                                             {".svg", FigureFormat::Svg},
                                                             {".pdf", FigureFormat::Pdf},
                                                             {".csv", FigureFormat::Csv}};
    const auto format = formats.find(asciiLower(file.extension().string()));
    if (format == formats.end()) {
        throw InputError(concat("The name ", file.string(), " does not tell the figure's format."),
                         "End it in .png, .svg or .pdf, or in .csv for the figure's data.");
    }
    return format->second;
}

} // namespace headway
