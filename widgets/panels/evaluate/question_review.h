#pragma once

#include "widgets/evaluation_flow.h"

#include <QWidget>

class QLabel;
class QTextEdit;

namespace headway {

class AnswerReview;

/// One question's two answers in full beside its references, with verdicts that can be overruled.
class QuestionReview : public QWidget {
    Q_OBJECT
public:
    explicit QuestionReview(EvaluationFlow& flow);

    void review(const Evaluation& evaluation, Method method, std::size_t question);

private:
    AnswerReview* m_baseline;
    AnswerReview* m_other;
    QTextEdit* m_references;
    QLabel* m_judge;
};

} // namespace headway
