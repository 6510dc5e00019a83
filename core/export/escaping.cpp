#include "core/export/escaping.h"

#include "core/base/format.h"

#include <utf8proc.h>

#include <array>
#include <iomanip>
#include <map>
#include <optional>

namespace headway {
namespace {

using Spellings = std::map<char32_t, std::string_view>;

// clang-format off
const Spellings& latexSymbols() {
    static const Spellings symbols{
        {U'\\', "\\textbackslash{}"}, {U'{', "\\{"}, {U'}', "\\}"}, {U'$', "\\$"}, {U'&', "\\&"},
        {U'#', "\\#"}, {U'%', "\\%"}, {U'_', "\\_"}, {U'^', "\\textasciicircum{}"},
        {U'~', "\\textasciitilde{}"}, {U'<', "\\textless{}"}, {U'>', "\\textgreater{}"},
        {U'|', "\\textbar{}"}, {U'"', "\\texttt{\\char34}"}, {U'`', "\\textasciigrave{}"},
        {U'\u00A0', "~"}, {U'\u2009', "\\,"}, {U'\u202F', "\\,"}, {U'–', "\\textendash{}"},
        {U'—', "\\textemdash{}"}, {U'‘', "{`}"}, {U'’', "{'}"}, {U'“', "{``}"}, {U'”', "{''}"},
        {U'…', "\\dots{}"}, {U'°', "\\textdegree{}"}, {U'£', "\\pounds{}"}, {U'€', "\\texteuro{}"},
        {U'§', "\\S{}"}, {U'©', "\\textcopyright{}"}, {U'†', "\\dag{}"}, {U'•', "\\textbullet{}"},
        {U'½', "\\textonehalf{}"}, {U'¿', "\\textquestiondown{}"}, {U'¡', "\\textexclamdown{}"},
        {U'ß', "\\ss{}"}, {U'æ', "\\ae{}"}, {U'Æ', "\\AE{}"}, {U'œ', "\\oe{}"}, {U'Œ', "\\OE{}"},
        {U'ø', "\\o{}"}, {U'Ø', "\\O{}"}, {U'ł', "\\l{}"}, {U'Ł', "\\L{}"}, {U'ı', "\\i{}"},
        {U'×', "$\\times$"}, {U'±', "$\\pm$"}, {U'−', "$-$"}, {U'÷', "$\\div$"}, {U'·', "$\\cdot$"},
        {U'≤', "$\\leq$"}, {U'≥', "$\\geq$"}, {U'≠', "$\\neq$"}, {U'≈', "$\\approx$"},
        {U'→', "$\\rightarrow$"}, {U'←', "$\\leftarrow$"}, {U'↑', "$\\uparrow$"},
        {U'↓', "$\\downarrow$"}, {U'‖', "$\\|$"}, {U'∞', "$\\infty$"}, {U'✓', "$\\surd$"},
        {U'²', "$^2$"}, {U'³', "$^3$"}, {U'₁', "$_1$"}, {U'₂', "$_2$"}, {U'µ', "$\\mu$"},
        {U'α', "$\\alpha$"}, {U'β', "$\\beta$"}, {U'γ', "$\\gamma$"}, {U'δ', "$\\delta$"},
        {U'ε', "$\\varepsilon$"}, {U'ζ', "$\\zeta$"}, {U'η', "$\\eta$"}, {U'θ', "$\\theta$"},
        {U'ι', "$\\iota$"}, {U'κ', "$\\kappa$"}, {U'λ', "$\\lambda$"}, {U'μ', "$\\mu$"},
        {U'ν', "$\\nu$"}, {U'ξ', "$\\xi$"}, {U'π', "$\\pi$"}, {U'ρ', "$\\rho$"},
        {U'σ', "$\\sigma$"}, {U'τ', "$\\tau$"}, {U'υ', "$\\upsilon$"}, {U'φ', "$\\varphi$"},
        {U'χ', "$\\chi$"}, {U'ψ', "$\\psi$"}, {U'ω', "$\\omega$"}, {U'Γ', "$\\Gamma$"},
        {U'Δ', "$\\Delta$"}, {U'Θ', "$\\Theta$"}, {U'Λ', "$\\Lambda$"}, {U'Π', "$\\Pi$"},
        {U'Σ', "$\\Sigma$"}, {U'Φ', "$\\Phi$"}, {U'Ψ', "$\\Psi$"}, {U'Ω', "$\\Omega$"}};
    return symbols;
}

const Spellings& latexAccents() {
    static const Spellings accents{
        {0x300, "`"}, {0x301, "'"}, {0x302, "^"}, {0x303, "~"}, {0x304, "="}, {0x306, "u"},
        {0x307, "."}, {0x308, "\""}, {0x30A, "r"}, {0x30B, "H"}, {0x30C, "v"}, {0x327, "c"}};
    return accents;
}
// clang-format on

/// For a Latin letter with one accent.
std::optional<std::string> accentedLetter(utf8proc_int32_t code) {
    std::array<utf8proc_int32_t, 2> parts{};
    int boundary = 0;
    const auto count =
        utf8proc_decompose_char(code, parts.data(), parts.size(), UTF8PROC_DECOMPOSE, &boundary);
    const auto accent = latexAccents().find(parts[1]);
    if (count != 2 || parts[0] < 'A' || parts[0] > 'z' || accent == latexAccents().end()) {
        return std::nullopt;
    }
    return concat("\\", accent->second, "{", static_cast<char>(parts[0]), "}");
}

std::string latexCharacter(utf8proc_int32_t code) {
    if (const auto symbol = latexSymbols().find(code); symbol != latexSymbols().end()) {
        return std::string(symbol->second);
    }
    if (code < 0x80) {
        return {code < ' ' || code == 0x7F ? ' ' : static_cast<char>(code)};
    }
    return accentedLetter(code).value_or(
        concat("[U+", std::hex, std::uppercase, std::setfill('0'), std::setw(4), code, "]"));
}

} // namespace

std::string csvField(std::string_view text) {
    // A spreadsheet may split at semicolons and tabs too, and would find a new cell's start there.
    if (text.find_first_of(",;\t\"\r\n") == std::string_view::npos) {
        return std::string(text);
    }
    return concat(std::quoted(text, '"', '"'));
}

std::string withoutFormula(std::string_view text) {
    const bool risky = trimmed(text).find_first_of("=+-@") == 0 || text.find_first_of("\t\r") == 0;
    return concat(risky ? "'" : "", text);
}

std::string markdownText(std::string_view text) {
    static const Spellings spellings{
        {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'\n', "<br>"}, {'\r', "<br>"}};
    std::string out;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i, 2) == "\r\n") {
            continue;
        }
        if (const auto spelling = spellings.find(static_cast<unsigned char>(text[i]));
            spelling != spellings.end()) {
            out += spelling->second;
            continue;
        }
        if (std::string_view("\\`*_[]|~#$").find(text[i]) != std::string_view::npos) {
            out += '\\';
        }
        out += text[i];
    }
    return out;
}

std::string markdownParagraph(std::string_view text) {
    std::string out = markdownText(trimmed(text));
    const std::size_t mark = out.find_first_not_of("0123456789");
    if (mark != std::string::npos && out.find_first_of(mark == 0 ? "-+" : ".)", mark) == mark) {
        out.insert(mark, "\\");
    }
    return out;
}

std::string latexText(std::string_view text) {
    std::string out;
    while (!text.empty()) {
        utf8proc_int32_t code = 0;
        const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                             std::ssize(text), &code);
        // TeX would join -- into a dash and '' into a quotation mark.
        if ((code == '-' || code == '\'') && out.ends_with(static_cast<char>(code))) {
            out += "{}";
        }
        out += latexCharacter(length > 0 ? code : 0xFFFD);
        text.remove_prefix(length > 0 ? length : 1);
    }
    return out;
}

} // namespace headway
