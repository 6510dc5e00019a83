#pragma once

#include "widgets/selection.h"

#include <QSplitter>

class QComboBox;
class QTabWidget;
class QTextEdit;

namespace headway {

class TablePanel;

/// An evaluation's verdict and notes, its methods, and the chosen one's differences and categories.
class ScoresPage : public QSplitter {
    Q_OBJECT
public:
    explicit ScoresPage(Selection& selection);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();
    void showRun(const EvaluationRun& run);
    void showMethod(const EvaluationRun& run, Method method, Metric wanted);
    /// Gives the verdict and the methods the room that they need, up to a limit.
    void shareHeight();

    Selection& m_selection;
    QTextEdit* m_report;
    TablePanel* m_methods;
    TablePanel* m_differences;
    TablePanel* m_categories;
    QComboBox* m_metric;
    QTabWidget* m_details;
    std::tuple<EvaluationRunPtr, Method, Metric> m_shown;
};

} // namespace headway
