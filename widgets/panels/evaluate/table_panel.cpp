#include "widgets/panels/evaluate/table_panel.h"

#include "widgets/controls/elided_label.h"
#include "widgets/controls/rows.h"

#include <QToolButton>

namespace headway {

TablePanel::TablePanel(const QString& name)
    : m_title(emboldened(new ElidedLabel(name + " title"))), m_controls(new QHBoxLayout),
      m_view(new ResultTableView), m_notes(new ElidedLabel(name + " notes")) {
    m_view->setObjectName(name);
    m_view->setAccessibleName(name);
    auto* save = named(new QToolButton, tr("Export %1").arg(name),
                       tr("Save this table, as it is sorted, as CSV, Markdown or LaTeX"));
    save->setText(tr("Export…"));

    auto* header = new QHBoxLayout;
    header->setSpacing(8);
    header->addWidget(m_title, 1);
    header->addLayout(m_controls);
    header->addWidget(save);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addLayout(header);
    layout->addWidget(m_view, 1);
    layout->addWidget(m_notes);

    connect(save, &QToolButton::clicked, this,
            [this, name] { emit exportRequested(m_view->sortedTable(), name.toLower()); });
}

void TablePanel::setTable(const ResultTable& table) {
    m_title->setText(qt(table.title).simplified());
    m_notes->setText(table.notes.empty() ? "" : qt(table.notes.front()).simplified());
    m_view->setTable(table);
}

void TablePanel::hideLegend() {
    m_notes->hide();
}

int TablePanel::fullHeight() const {
    return sizeHint().height() - m_view->sizeHint().height() + m_view->fullHeight();
}

} // namespace headway
