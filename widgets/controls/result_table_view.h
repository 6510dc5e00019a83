#pragma once

#include "core/export/result_table.h"

#include <QTableView>

namespace headway {

class ResultTableModel;

/// Shows a ResultTable as plain text, to sort, select and copy. Rows that it takes and gives are
/// indexes into ResultTable::rows, however they are sorted.
class ResultTableView : public QTableView {
    Q_OBJECT
public:
    ResultTableView();

    /// The order and the current row stay, if the columns are the same.
    void setTable(ResultTable table);
    /// With the rows in the order on show.
    ResultTable sortedTable() const;
    /// Makes the cells of the column with that header links; with an empty name, of none.
    void setLinks(const std::string& column, const QString& tooltip);

    std::optional<std::size_t> currentRow() const;
    void setCurrentRow(std::size_t row);
    /// The height at which no row is hidden.
    int fullHeight() const;

signals:
    void currentRowChanged();
    /// By a click on the row's link, or Enter. In a table with no links, by a double click too.
    void rowOpened(std::size_t row);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitColumns();
    void copySelection() const;

    ResultTableModel* m_model;
    /// What each column needs to show all of its text.
    std::vector<int> m_widths;
};

} // namespace headway
