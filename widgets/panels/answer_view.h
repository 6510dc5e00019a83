#pragma once

#include "core/steer/answer.h"
#include "sessions/view_choices.h"

#include <QTextEdit>

namespace headway {

/// One answer's text, token by token. Pointing at a token, or going to it with the arrow keys,
/// shows its values and the likeliest tokens in its place.
class AnswerView : public QTextEdit {
    Q_OBJECT
public:
    AnswerView(const QString& name, bool steered);

    /// What stands above the answer from the next showAnswer() on: prompts and answers in turn.
    void setEarlier(const std::vector<std::string>& dialogue);
    /// Appends where it can, so that the reader's place and selection survive.
    void showAnswer(const Answer& answer, std::optional<std::size_t> firstDifference,
                    TokenColour colour = TokenColour::None);

    /// A cursor that selects the token's text.
    QTextCursor cursorOn(std::size_t index) const;

protected:
    bool viewportEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void writeEarlier(QTextCursor& cursor);
    void append(QTextCursor& cursor, std::size_t index);
    bool alphaChangedAt(std::size_t index) const;
    QTextCharFormat formatOf(std::size_t index) const;
    QString tooltipOf(std::size_t index) const;
    std::optional<std::size_t> tokenAt(QPoint place) const;

    bool m_steered;
    std::vector<std::string> m_earlier;
    bool m_earlierChanged = false;
    int m_answerStart = 0;
    std::vector<AnswerToken> m_tokens;
    /// Where each token's text ends in the document.
    std::vector<int> m_ends;
    std::optional<std::size_t> m_marked;
    TokenColour m_colour = TokenColour::None;
    /// The token that the keys went to last.
    std::optional<std::size_t> m_current;
};

} // namespace headway
