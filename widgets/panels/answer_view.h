#pragma once

#include "core/steer/answer.h"

#include <QTextEdit>

namespace headway {

/// One answer's text, token by token. Pointing at a steered token shows its α and KL.
class AnswerView : public QTextEdit {
    Q_OBJECT
public:
    AnswerView(const QString& name, bool steered);

    /// What stands above the answer from the next showAnswer() on: prompts and answers in turn.
    void setEarlier(const std::vector<std::string>& dialogue);
    /// Appends where it can, so that the reader's place and selection survive.
    void showAnswer(const Answer& answer, std::optional<std::size_t> firstDifference);

private:
    void writeEarlier(QTextCursor& cursor);
    void append(QTextCursor& cursor, std::size_t index);

    bool m_steered;
    std::vector<std::string> m_earlier;
    bool m_earlierChanged = false;
    int m_answerStart = 0;
    std::vector<AnswerToken> m_tokens;
    std::optional<std::size_t> m_marked;
};

} // namespace headway
