#pragma once

#include "widgets/evaluation_flow.h"

#include <QWidget>

class QBoxLayout;
class QPushButton;

namespace headway {

/// Score, Drift, Sweep and Compare, each beside what only it depends on.
class ActionBar : public QWidget {
    Q_OBJECT
public:
    ActionBar(WorkerLink& link, Selection& selection, EvaluationFlow& flow);

private:
    void addScoring(QBoxLayout& row);
    void addSweeping(QBoxLayout& row);
    QPushButton* addButton(QBoxLayout& row, const QString& name, const QString& tooltip,
                           const std::function<void()>& act);

    WorkerLink& m_link;
    Selection& m_selection;
    EvaluationFlow& m_flow;
};

} // namespace headway
