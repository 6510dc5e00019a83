#pragma once

#include "widgets/answer_flow.h"

#include <QWidget>

class QBoxLayout;

namespace headway {

/// The question, and how it is answered.
class PromptBar : public QWidget {
    Q_OBJECT
public:
    PromptBar(WorkerLink& link, Selection& selection, AnswerFlow& flow);

private:
    void addQuestion(QBoxLayout& row, WorkerLink& link, AnswerFlow& flow);
    void addConversation(QBoxLayout& row, WorkerLink& link, AnswerFlow& flow);
    void addDecoding(QBoxLayout& row);

    Selection& m_selection;
};

} // namespace headway
