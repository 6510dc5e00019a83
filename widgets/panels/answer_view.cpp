#include "widgets/panels/answer_view.h"

#include "core/base/format.h"
#include "widgets/panels/token_colours.h"
#include "widgets/panels/token_tooltip.h"
#include "widgets/plots/colours.h"
#include "widgets/qt_text.h"

#include <QAbstractTextDocumentLayout>
#include <QKeyEvent>
#include <QScrollBar>
#include <QTextDocumentFragment>
#include <QToolTip>

#include <algorithm>
#include <utility>

namespace headway {

AnswerView::AnswerView(const QString& name, bool steered) : m_steered(steered) {
    setObjectName(name);
    setAccessibleName(name);
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setTabChangesFocus(true);
    document()->setDocumentMargin(7);
    QFont reading = font();
    reading.setPointSizeF(reading.pointSizeF() * 1.1);
    setFont(reading);
    setMinimumHeight(fontMetrics().lineSpacing() * 3 + 16);
}

void AnswerView::setEarlier(const std::vector<std::string>& dialogue) {
    m_earlierChanged = m_earlierChanged || dialogue != m_earlier;
    m_earlier = dialogue;
}

void AnswerView::showAnswer(const Answer& answer, std::optional<std::size_t> firstDifference,
                            TokenColour colour) {
    const auto sameText = [](const AnswerToken& a, const AnswerToken& b) {
        return a.id == b.id && a.text == b.text && a.alpha == b.alpha;
    };
    const bool extends =
        std::ranges::mismatch(m_tokens, answer.tokens, sameText).in1 == m_tokens.end();
    const bool appends = extends && firstDifference == m_marked && !m_earlierChanged;
    const std::size_t kept = appends ? m_tokens.size() : 0;
    QScrollBar& scroll = *verticalScrollBar();
    const int place = scroll.value();
    const bool follows =
        (answer.running() && place == scroll.maximum()) || (m_earlierChanged && !m_earlier.empty());
    const std::vector<AnswerToken> before = std::exchange(m_tokens, answer.tokens);
    const TokenColour colourBefore = std::exchange(m_colour, colour);
    m_marked = firstDifference;
    m_earlierChanged = false;
    if (!appends) {
        clear();
        m_ends.clear();
        m_current.reset();
        setAccessibleDescription({});
    }
    // A token's probe score comes one step after its text.
    for (std::size_t index = 0; index < kept; ++index) {
        if (colour != colourBefore ||
            shadeOf(before[index], colour) != shadeOf(m_tokens[index], colour)) {
            cursorOn(index).setCharFormat(formatOf(index));
        }
    }

    QTextCursor cursor(document());
    if (!appends) {
        writeEarlier(cursor);
    }
    cursor.movePosition(QTextCursor::End);
    for (std::size_t index = kept; index < m_tokens.size(); ++index) {
        append(cursor, index);
    }
    scroll.setValue(follows ? scroll.maximum() : place);
}

void AnswerView::writeEarlier(QTextCursor& cursor) {
    QTextCharFormat prompt;
    prompt.setFontWeight(QFont::Bold);
    for (std::size_t index = 0; index < m_earlier.size(); ++index) {
        const QString text = qt(m_earlier[index]).trimmed();
        const bool asks = index % 2 == 0;
        cursor.insertText(asks ? "› " + text : text, asks ? prompt : QTextCharFormat());
        cursor.insertBlock({}, {});
    }
    m_answerStart = cursor.position();
}

void AnswerView::append(QTextCursor& cursor, std::size_t index) {
    QString text = qt(m_tokens[index].text);
    while (cursor.position() == m_answerStart && text.startsWith(' ')) {
        text.remove(0, 1);
    }

    // The mark needs something to be seen on.
    if (index == m_marked && text.trimmed().isEmpty()) {
        text.prepend(text.contains('\n') ? "↵" : " ");
    }
    cursor.insertText(text, formatOf(index));
    m_ends.push_back(cursor.position());
}

QTextCursor AnswerView::cursorOn(std::size_t index) const {
    QTextCursor cursor(document());
    cursor.setPosition(index == 0 ? m_answerStart : m_ends.at(index - 1));
    cursor.setPosition(m_ends.at(index), QTextCursor::KeepAnchor);
    return cursor;
}

bool AnswerView::alphaChangedAt(std::size_t index) const {
    return m_steered && index > 0 && m_tokens[index].alpha != m_tokens[index - 1].alpha;
}

QTextCharFormat AnswerView::formatOf(std::size_t index) const {
    QTextCharFormat format;
    if (const auto shade = shadeOf(m_tokens[index], m_colour)) {
        format.setBackground(*shade);
    }
    if (index == m_marked) {
        format.setFontWeight(QFont::Bold);
        // Among shaded tokens, a shade would be read as a value.
        if (m_colour == TokenColour::None) {
            format.setBackground(colours::withAlpha(colours::falseClass, 110));
        } else {
            format.setUnderlineStyle(QTextCharFormat::SingleUnderline);
        }
    }
    if (alphaChangedAt(index)) {
        format.setUnderlineStyle(QTextCharFormat::DotLine);
    }
    return format;
}

QString AnswerView::tooltipOf(std::size_t index) const {
    const AnswerToken& token = m_tokens[index];
    QStringList notes{
        qt(concat("Token ", index + 1,
                  m_steered ? concat(" · α ", token.alpha, " · KL ", fixed(token.kl, 3)) : "",
                  token.probeScore ? " · probe score " + fixed(*token.probeScore, 2) : ""))};
    if (alphaChangedAt(index)) {
        notes.append(tr("α changed here"));
    }
    if (index == m_marked) {
        notes.append(tr("The answers first differ here"));
    }
    return tokenTooltip(token, notes);
}

std::optional<std::size_t> AnswerView::tokenAt(QPoint place) const {
    const QPoint scrolled(horizontalScrollBar()->value(), verticalScrollBar()->value());
    const int position = document()->documentLayout()->hitTest(place + scrolled, Qt::ExactHit);
    const auto end = std::ranges::upper_bound(m_ends, position);
    if (position < m_answerStart || end == m_ends.end()) {
        return std::nullopt;
    }
    return end - m_ends.begin();
}

bool AnswerView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QTextEdit::viewportEvent(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::optional<std::size_t> index = tokenAt(help->pos());
    QToolTip::showText(help->globalPos(), index ? tooltipOf(*index) : QString(), this);
    return true;
}

void AnswerView::keyPressEvent(QKeyEvent* event) {
    const bool back = event->matches(QKeySequence::MoveToPreviousChar);
    if (m_tokens.empty() || (!back && !event->matches(QKeySequence::MoveToNextChar))) {
        QTextEdit::keyPressEvent(event);
        return;
    }
    const std::size_t count = m_tokens.size();
    const std::size_t index =
        (back ? m_current.value_or(0) + count - 1 : m_current.value_or(count - 1) + 1) % count;
    m_current = index;
    setTextCursor(cursorOn(index));
    const QString tooltip = tooltipOf(index);
    setAccessibleDescription(QTextDocumentFragment::fromHtml(tooltip).toPlainText());
    QToolTip::showText(viewport()->mapToGlobal(cursorRect().bottomLeft()), tooltip, this);
}

} // namespace headway
