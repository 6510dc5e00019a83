#pragma once

#include "widgets/run_flow.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QHBoxLayout;
class QLabel;
class QLineEdit;
class QTreeWidget;

namespace headway {

/// The session's runs, the newest first, under a filter.
class RunList : public QWidget {
    Q_OBJECT
public:
    RunList(RunFlow& flow, const WorkerLink& link);

    /// Oldest first.
    std::vector<RunRecord> selected() const;
    /// Selects these once the list is read again.
    void selectNext(const std::set<RunId>& ids) { m_wanted = ids; }
    /// For controls after the filter's.
    QHBoxLayout& controls() const { return *m_controls; }
    /// Puts it in the rows' context menu. Its shortcut works while they have the focus.
    void addRowAction(QAction* action);

signals:
    /// Also when the list was read again, since the selected runs may have changed.
    void selectionChanged();
    /// By a double click, or Enter.
    void activated();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void list();
    void filter();

    RunFlow& m_flow;
    QLineEdit* m_words;
    QComboBox* m_kind;
    QCheckBox* m_parts;
    QHBoxLayout* m_controls;
    QTreeWidget* m_table;
    QLabel* m_hint;
    /// As the table has them, row by row.
    std::vector<RunRecord> m_runs;
    std::set<RunId> m_wanted;
};

} // namespace headway
