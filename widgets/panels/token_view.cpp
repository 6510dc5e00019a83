#include "widgets/panels/token_view.h"

#include "core/text/visible_token.h"
#include "widgets/plots/colours.h"
#include "widgets/qt_text.h"

#include <QScrollBar>

#include <algorithm>

namespace headway {
namespace {

QTextCharFormat formatOf(const FedToken& token, std::size_t position) {
    // Neighbours alternate, so that the boundaries show.
    const bool odd = position % 2 == 1;
    QTextCharFormat format;
    QString note = TokenView::tr("Position %1 · id %2").arg(position).arg(token.id);
    if (token.read) {
        format.setBackground(colours::withAlpha(colours::trueClass, odd ? 70 : 115));
        format.setFontWeight(QFont::Bold);
        note += TokenView::tr(" · read");
    } else if (token.steered) {
        format.setBackground(colours::withAlpha(colours::steered, odd ? 55 : 100));
        format.setFontUnderline(true);
        note += TokenView::tr(" · steered");
    } else {
        format.setBackground(colours::withAlpha(Qt::gray, odd ? 25 : 85));
    }
    format.setToolTip(plainTooltip(note));
    return format;
}

} // namespace

QString visibleText(const FedToken& token) {
    return qt(visibleToken(token.id, token.text));
}

TokenView::TokenView(const QString& name) {
    setObjectName(name);
    setAccessibleName(name);
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setTabChangesFocus(true);
    setWordWrapMode(QTextOption::WrapAnywhere);
    document()->setDocumentMargin(7);
    setMinimumHeight(fontMetrics().lineSpacing() * 3 + 16);
}

void TokenView::showTokens(const FedTokens& tokens) {
    if (tokens == m_tokens) {
        return;
    }
    const std::size_t kept = std::ranges::mismatch(m_tokens, tokens).in1 - m_tokens.begin();
    QScrollBar& scroll = *verticalScrollBar();
    const int place = scroll.value();
    const bool follows = place == scroll.maximum();

    QTextCursor cursor(document());
    cursor.beginEditBlock();
    cursor.movePosition(QTextCursor::End);
    if (kept < m_starts.size()) {
        cursor.setPosition(m_starts[kept], QTextCursor::KeepAnchor);
        cursor.removeSelectedText();
    }
    m_tokens = tokens;
    m_starts.resize(kept);
    for (std::size_t position = kept; position < tokens.size(); ++position) {
        const FedToken& token = tokens[position];
        m_starts.push_back(cursor.position());
        cursor.insertText(visibleText(token) + (token.text.ends_with('\n') ? "\n" : ""),
                          formatOf(token, position));
    }
    cursor.endEditBlock();
    scroll.setValue(follows ? scroll.maximum() : place);
}

void TokenView::showWeights(std::span<const float> weights, std::size_t marked) {
    QList<ExtraSelection> tints;
    for (std::size_t position = 0; position < std::min(weights.size(), m_starts.size());
         ++position) {
        ExtraSelection tint{QTextCursor(document()), {}};
        tint.cursor.setPosition(m_starts[position]);
        tint.cursor.setPosition(m_starts[position] +
                                    static_cast<int>(visibleText(m_tokens[position]).size()),
                                QTextCursor::KeepAnchor);
        const QColor colour = colours::sequential(weights[position]);
        if (weights[position] > 0) {
            tint.format.setBackground(colour);
            tint.format.setForeground(colours::inkOn(colour));
        }
        tint.format.setFontUnderline(position == marked);
        tints.append(tint);
    }
    setExtraSelections(tints);
}

std::size_t TokenView::tokenAt(QPoint position) const {
    // A cursor lies between characters, and may be after the one that was pointed at.
    const QTextCursor cursor = cursorForPosition(position);
    const int character =
        std::max(0, cursor.position() - (cursorRect(cursor).left() > position.x() ? 1 : 0));
    return std::ranges::upper_bound(m_starts, character) - m_starts.begin() - 1;
}

} // namespace headway
