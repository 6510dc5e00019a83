#pragma once

#include "widgets/evaluation_flow.h"

#include <QSplitter>

class QComboBox;

namespace headway {

class QuestionReview;
class TablePanel;

/// Every question with the baseline's answer and the chosen method's, and the selected one in full.
class QuestionsPage : public QSplitter {
    Q_OBJECT
public:
    QuestionsPage(Selection& selection, EvaluationFlow& flow);

signals:
    /// The user wants to ask it in the steering pane.
    void questionOpened(const std::string& question);

private:
    void refresh();
    void reviewCurrent();

    Selection& m_selection;
    TablePanel* m_table;
    QComboBox* m_method;
    QuestionReview* m_review;
    EvaluationRunPtr m_run;
    Method m_shownMethod = Method::Baseline;
};

} // namespace headway
