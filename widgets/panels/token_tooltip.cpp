#include "widgets/panels/token_tooltip.h"

#include "core/base/format.h"
#include "widgets/panels/token_view.h"
#include "widgets/qt_text.h"

namespace headway {
namespace {

QString spelled(TokenId id, const std::string& text) {
    return visibleText({id, text}).toHtmlEscaped();
}

/// The token that was chosen is bold.
QString cellsOf(const std::vector<NextToken>& likeliest, std::size_t rank, TokenId chosen) {
    if (rank >= likeliest.size()) {
        return {};
    }
    const NextToken& next = likeliest[rank];
    return QStringLiteral("<td align='right'>%1 </td><td style='font-weight:%2'>%3    </td>")
        .arg(qt(percent(next.probability)), next.id == chosen ? "bold" : "normal",
             spelled(next.id, next.text));
}

} // namespace

QString tokenTooltip(const AnswerToken& token, const QStringList& notes) {
    QString html = QStringLiteral("<p style='white-space:pre'><b>%1</b>\n%2</p>")
                       .arg(spelled(token.id, token.text), notes.join('\n').toHtmlEscaped());
    if (token.unsteeredNext.empty()) {
        return html;
    }
    const auto heading = [](const QString& text) {
        return QStringLiteral("<td colspan='2'><i>%1    </i></td>").arg(text);
    };
    html += "<table style='white-space:pre'><tr>" + heading(QObject::tr("Likeliest, unsteered")) +
            (token.steeredNext.empty() ? QString() : heading(QObject::tr("Likeliest, steered"))) +
            "</tr>";
    for (std::size_t rank = 0; rank < token.unsteeredNext.size(); ++rank) {
        html += "<tr>" + cellsOf(token.unsteeredNext, rank, token.id) +
                cellsOf(token.steeredNext, rank, token.id) + "</tr>";
    }
    return html + "</table>";
}

} // namespace headway
