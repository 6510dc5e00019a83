#pragma once

#include "widgets/controls/result_table_view.h"

class QHBoxLayout;
class QLabel;

namespace headway {

/// A result table under its title and its Export button, with its first note as a legend below.
class TablePanel : public QWidget {
    Q_OBJECT
public:
    /// `name` is the view's object name.
    explicit TablePanel(const QString& name);

    ResultTableView& view() const { return *m_view; }
    /// For controls between the title and the button.
    QHBoxLayout& controls() const { return *m_controls; }
    void setTable(const ResultTable& table);
    /// For a table whose neighbour has the same one.
    void hideLegend();
    /// The height at which no row is hidden.
    int fullHeight() const;

signals:
    void exportRequested(const headway::ResultTable& table, const QString& name);

private:
    QLabel* m_title;
    QHBoxLayout* m_controls;
    ResultTableView* m_view;
    QLabel* m_notes;
};

} // namespace headway
