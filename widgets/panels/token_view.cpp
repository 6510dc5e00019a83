#include "widgets/panels/token_view.h"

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
    constexpr char16_t controlPictures = 0x2400;
    QString shown;
    for (const QChar c : qt(token.text)) {
        if (c == ' ') {
            shown += QStringLiteral("·");
        } else if (c == '\n') {
            shown += QStringLiteral("↵");
        } else if (c.unicode() < ' ') {
            shown += QChar(controlPictures + c.unicode());
        } else {
            shown += c;
        }
    }
    return shown.isEmpty() ? QStringLiteral("⟨%1⟩").arg(token.id) : shown;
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

} // namespace headway
