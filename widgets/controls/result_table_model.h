#pragma once

#include "core/export/result_table.h"

#include <QAbstractTableModel>

namespace headway {

/// A ResultTable for item views. Cells with a number sort by it, and before those without.
class ResultTableModel : public QAbstractTableModel {
    Q_OBJECT
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setTable(ResultTable table);
    const ResultTable& table() const { return m_table; }
    /// For each row on show, its index in the table.
    const std::vector<std::size_t>& order() const { return m_order; }
    int placeOf(std::size_t row) const;
    bool isNumeric(int column) const { return m_numeric.at(column); }

    void setLinks(const std::string& column, const QString& tooltip);
    bool hasLinks() const { return !m_linkColumn.empty(); }
    bool isLink(const QModelIndex& index) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    /// Column −1 restores the table's own order.
    void sort(int column, Qt::SortOrder order) override;

private:
    void arrange();
    int alignmentOf(int column) const;

    ResultTable m_table;
    std::vector<std::size_t> m_order;
    std::vector<bool> m_numeric;
    int m_sortColumn = -1;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
    std::string m_linkColumn;
    QString m_linkTooltip;
};

} // namespace headway
