#include "widgets/controls/result_table_view.h"

#include "core/export/escaping.h"
#include "widgets/controls/result_table_model.h"
#include "widgets/qt_text.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace headway {
namespace {

/// As one cell of a spreadsheet, which would run a formula and read past an opening quote.
QString pastable(const TableCell& cell) {
    const std::string line = qt(cell.text).simplified().toStdString();
    return qt(cell.number ? line : line.starts_with('"') ? csvField(line) : withoutFormula(line));
}

/// Keeps a number apart from the text in the next column.
class SpacedDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        QStyleOptionViewItem spaced = option;
        initStyleOption(&spaced, index);
        spaced.text += spaced.displayAlignment.testFlag(Qt::AlignRight) ? "\u2002" : "";
        option.widget->style()->drawControl(QStyle::CE_ItemViewItem, &spaced, painter,
                                            option.widget);
    }
};

} // namespace

ResultTableView::ResultTableView() : m_model(new ResultTableModel(this)) {
    setModel(m_model);
    setSelectionBehavior(SelectRows);
    setAlternatingRowColors(true);
    setShowGrid(false);
    setItemDelegate(new SpacedDelegate(this));
    setWordWrap(false);
    setTabKeyNavigation(false);
    setHorizontalScrollMode(ScrollPerPixel);
    setMouseTracking(true);
    setToolTip(tr("Click a heading to sort. Ctrl+C copies the selected rows"));
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setStyleSheet("QHeaderView::section { padding: 2px 6px 2px 3px; }");
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    horizontalHeader()->setSortIndicatorClearable(true);
    setSortingEnabled(true);

    auto* copy = new QAction(tr("Copy Rows"), this);
    addAction(copy);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(copy, &QAction::triggered, this, &ResultTableView::copySelection);
    connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            &ResultTableView::currentRowChanged);
    connect(this, &QTableView::clicked, this, [this](const QModelIndex& index) {
        if (m_model->isLink(index) && QGuiApplication::keyboardModifiers() == Qt::NoModifier) {
            emit rowOpened(m_model->order()[index.row()]);
        }
    });
    connect(this, &QTableView::doubleClicked, this, [this](const QModelIndex& index) {
        if (!m_model->hasLinks()) {
            emit rowOpened(m_model->order()[index.row()]);
        }
    });
}

void ResultTableView::setTable(ResultTable table) {
    const bool sameColumns = table.columns == m_model->table().columns;
    const std::optional<std::size_t> row = currentRow();
    const QPoint scrolled(horizontalScrollBar()->value(), verticalScrollBar()->value());
    if (!sameColumns) {
        sortByColumn(-1, Qt::AscendingOrder);
    }
    m_model->setTable(std::move(table));

    // The header's padding leaves room for its sort indicator.
    m_widths.clear();
    for (int column = 0; column < m_model->columnCount(); ++column) {
        const QString name =
            m_model->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
        m_widths.push_back(fontMetrics().size(0, name).width() + 24);
    }
    for (const std::vector<TableCell>& cells : m_model->table().rows) {
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const int width = fontMetrics().horizontalAdvance(qt(cells[i].text).left(100)) + 20;
            m_widths[i] = std::max(m_widths[i], width);
        }
    }
    fitColumns();
    if (sameColumns && row) {
        setCurrentRow(*row);
    }
    if (sameColumns) {
        horizontalScrollBar()->setValue(scrolled.x());
        verticalScrollBar()->setValue(scrolled.y());
    }
}

ResultTable ResultTableView::sortedTable() const {
    ResultTable sorted = m_model->table();
    for (std::size_t place = 0; place < sorted.rows.size(); ++place) {
        sorted.rows[place] = m_model->table().rows[m_model->order()[place]];
    }
    return sorted;
}

void ResultTableView::setLinks(const std::string& column, const QString& tooltip) {
    m_model->setLinks(column, tooltip);
    viewport()->update();
}

std::optional<std::size_t> ResultTableView::currentRow() const {
    const QModelIndex current = currentIndex();
    return current.isValid() ? std::optional(m_model->order()[current.row()]) : std::nullopt;
}

void ResultTableView::setCurrentRow(std::size_t row) {
    if (currentRow() != row) {
        selectionModel()->setCurrentIndex(m_model->index(m_model->placeOf(row), 0),
                                          QItemSelectionModel::ClearAndSelect |
                                              QItemSelectionModel::Rows);
    }
}

int ResultTableView::fullHeight() const {
    return horizontalHeader()->sizeHint().height() + verticalHeader()->length() + 2 * frameWidth() +
           horizontalScrollBar()->sizeHint().height();
}

void ResultTableView::fitColumns() {
    // Columns of text give way, the widest first; numbers are never cut.
    const auto widthAt = [this](int column, int limit) {
        return m_model->isNumeric(column) ? m_widths[column] : std::min(m_widths[column], limit);
    };
    const int columns = static_cast<int>(m_widths.size());
    const auto totalAt = [&](int limit, int count) {
        int total = 0;
        for (int column = 0; column < count; ++column) {
            total += widthAt(column, limit);
        }
        return total;
    };
    const int room = width() - 2 * frameWidth() - verticalScrollBar()->sizeHint().width();
    int limit = room;
    while (limit > 18 * fontMetrics().height() && totalAt(limit, columns) > room) {
        --limit;
    }
    // If it has to scroll all the same, the texts before the numbers may take most of the view.
    int texts = 0;
    while (texts < columns && !m_model->isNumeric(texts)) {
        ++texts;
    }
    int leading = totalAt(limit, columns) > room ? room : limit;
    while (leading > limit && totalAt(leading, texts) > room * 3 / 4) {
        --leading;
    }
    for (int column = 0; column < columns; ++column) {
        setColumnWidth(column, widthAt(column, column < texts ? leading : limit));
    }
}

void ResultTableView::copySelection() const {
    QStringList lines;
    for (int row = -1; row < m_model->rowCount(); ++row) {
        if (row < 0 || selectionModel()->isRowSelected(row)) {
            QStringList cells;
            for (int column = 0; column < m_model->columnCount(); ++column) {
                const ResultTable& table = m_model->table();
                cells.append(pastable(row < 0 ? TableCell{table.columns[column]}
                                              : table.rows[m_model->order()[row]][column]));
            }
            lines.append(cells.join('\t'));
        }
    }
    QGuiApplication::clipboard()->setText(lines.join('\n'));
}

void ResultTableView::keyPressEvent(QKeyEvent* event) {
    const std::optional<std::size_t> row = currentRow();
    if (event->matches(QKeySequence::Copy)) {
        copySelection();
    } else if (row && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        emit rowOpened(*row);
    } else {
        QTableView::keyPressEvent(event);
    }
}

void ResultTableView::mouseMoveEvent(QMouseEvent* event) {
    viewport()->setCursor(m_model->isLink(indexAt(event->pos())) ? Qt::PointingHandCursor
                                                                 : Qt::ArrowCursor);
    QTableView::mouseMoveEvent(event);
}

void ResultTableView::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    if (event->size().width() != event->oldSize().width()) {
        fitColumns();
    }
}

} // namespace headway
