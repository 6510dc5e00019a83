#include "widgets/controls/result_table_model.h"

#include "widgets/qt_text.h"

#include <QFont>
#include <QGuiApplication>
#include <QPalette>

#include <algorithm>
#include <numeric>

namespace headway {

void ResultTableModel::setTable(ResultTable table) {
    beginResetModel();
    m_table = std::move(table);
    m_numeric.assign(m_table.columns.size(), false);
    for (std::vector<TableCell>& row : m_table.rows) {
        row.resize(m_table.columns.size());
        for (std::size_t column = 0; column < row.size(); ++column) {
            m_numeric[column] = m_numeric[column] || row[column].number.has_value();
        }
    }
    arrange();
    endResetModel();
}

int ResultTableModel::placeOf(std::size_t row) const {
    return static_cast<int>(std::ranges::find(m_order, row) - m_order.begin());
}

void ResultTableModel::setLinks(const std::string& column, const QString& tooltip) {
    m_linkColumn = column;
    m_linkTooltip = tooltip;
}

bool ResultTableModel::isLink(const QModelIndex& index) const {
    return hasLinks() && index.isValid() && m_table.columns[index.column()] == m_linkColumn;
}

int ResultTableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_table.rows.size());
}

int ResultTableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_table.columns.size());
}

int ResultTableModel::alignmentOf(int column) const {
    return ((isNumeric(column) ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter).toInt();
}

QVariant ResultTableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const std::string& text = m_table.rows[m_order[index.row()]][index.column()].text;
    if (role == Qt::DisplayRole) {
        return qt(text).simplified();
    }
    if (role == Qt::ToolTipRole && !text.empty()) {
        return plainTooltip(qt(text) + (isLink(index) ? "\n\n" + m_linkTooltip : ""));
    }
    if (role == Qt::TextAlignmentRole) {
        return alignmentOf(index.column());
    }
    if (role == Qt::ForegroundRole && isLink(index)) {
        return QGuiApplication::palette().link();
    }
    if (role == Qt::FontRole && isLink(index)) {
        QFont underlined;
        underlined.setUnderline(true);
        return underlined;
    }
    return {};
}

QVariant ResultTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Vertical || section < 0 || section >= columnCount()) {
        return {};
    }
    const QString name = qt(m_table.columns[section]);
    if (role == Qt::ToolTipRole) {
        return plainTooltip(tr("%1\nClick to sort by it.").arg(name));
    }
    if (role == Qt::TextAlignmentRole) {
        return alignmentOf(section);
    }
    // "Baseline: true" on two lines leaves more room for the answers.
    return role == Qt::DisplayRole ? QString(name).replace(": ", ":\n") : QVariant();
}

void ResultTableModel::sort(int column, Qt::SortOrder order) {
    emit layoutAboutToBeChanged();
    const std::vector<std::size_t> before = m_order;
    m_sortColumn = column;
    m_sortOrder = order;
    arrange();
    for (const QModelIndex& held : persistentIndexList()) {
        changePersistentIndex(held, index(placeOf(before[held.row()]), held.column()));
    }
    emit layoutChanged();
}

void ResultTableModel::arrange() {
    m_order.resize(m_table.rows.size());
    std::iota(m_order.begin(), m_order.end(), 0);
    if (m_sortColumn < 0 || m_sortColumn >= columnCount()) {
        return;
    }
    std::ranges::stable_sort(m_order, [this](std::size_t first, std::size_t second) {
        const TableCell* a = &m_table.rows[first][m_sortColumn];
        const TableCell* b = &m_table.rows[second][m_sortColumn];
        if (a->number.has_value() != b->number.has_value()) {
            return a->number.has_value();
        }
        if (m_sortOrder == Qt::DescendingOrder) {
            std::swap(a, b);
        }
        return a->number ? a->number < b->number
                         : qt(a->text).compare(qt(b->text), Qt::CaseInsensitive) < 0;
    });
}

} // namespace headway
