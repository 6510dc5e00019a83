#include "widgets/panels/answer_view.h"

#include "core/base/format.h"
#include "widgets/plots/colours.h"
#include "widgets/qt_text.h"

#include <QScrollBar>

#include <algorithm>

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

void AnswerView::showAnswer(const Answer& answer, std::optional<std::size_t> firstDifference) {
    const bool extends =
        std::mismatch(m_tokens.begin(), m_tokens.end(), answer.tokens.begin(), answer.tokens.end())
            .first == m_tokens.end();
    const bool appends = extends && firstDifference == m_marked && !m_earlierChanged;
    const std::size_t kept = appends ? m_tokens.size() : 0;
    QScrollBar& scroll = *verticalScrollBar();
    const int place = scroll.value();
    const bool follows =
        (answer.running() && place == scroll.maximum()) || (m_earlierChanged && !m_earlier.empty());
    m_tokens = answer.tokens;
    m_marked = firstDifference;
    m_earlierChanged = false;
    if (!appends) {
        clear();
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
    const AnswerToken& token = m_tokens[index];
    QString text = qt(token.text);
    while (cursor.position() == m_answerStart && text.startsWith(' ')) {
        text.remove(0, 1);
    }

    QTextCharFormat format;
    QStringList notes;
    if (m_steered) {
        notes.append(
            qt(concat("Token ", index + 1, " · α ", token.alpha, " · KL ", fixed(token.kl, 3))));
        if (index > 0 && token.alpha != m_tokens[index - 1].alpha) {
            format.setUnderlineStyle(QTextCharFormat::DotLine);
            notes.append(tr("α changed here"));
        }
    }
    if (index == m_marked) {
        format.setBackground(colours::withAlpha(colours::falseClass, 110));
        format.setFontWeight(QFont::Bold);
        notes.append(tr("The answers first differ here"));
        // The mark needs something to be seen on.
        if (text.trimmed().isEmpty()) {
            text.prepend(text.contains('\n') ? "↵" : " ");
        }
    }
    if (!notes.isEmpty()) {
        format.setToolTip(plainTooltip(notes.join('\n')));
    }
    cursor.insertText(text, format);
}

} // namespace headway
