#include "widgets/panels/head_list.h"

#include "widgets/controls/number_slider.h"
#include "widgets/controls/rows.h"

#include <QCheckBox>
#include <QScrollArea>
#include <QTimer>
#include <QToolButton>

namespace headway {

HeadList::HeadList(Selection& selection)
    : m_selection(selection), m_title(emboldened(plainLabel())),
      m_hint(plainLabel(tr("No head is chosen. Raise K, or double-click a head in the heatmap."))),
      m_scroller(new QScrollArea), m_lines(new QVBoxLayout) {
    auto* reset = named(new QToolButton, tr("Reset heads"),
                        tr("Go back to the top K heads, all on and at full strength"));
    reset->setText(tr("Reset"));
    m_hint->setWordWrap(true);
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(6, 4, 4, 4);
    column->addWidget(m_hint);
    column->addLayout(m_lines);
    column->addStretch();
    m_lines->setSpacing(2);
    m_scroller->setWidget(content);
    m_scroller->setWidgetResizable(true);
    m_scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_scroller->setFocusPolicy(Qt::NoFocus);
    m_scroller->setMinimumHeight(2 * headerHeight(*this));

    auto* header = new QHBoxLayout;
    header->addWidget(m_title, 1);
    header->addWidget(reset);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addLayout(header);
    layout->addWidget(m_scroller, 1);

    connect(reset, &QToolButton::clicked, this, [&selection] {
        selection.edit([](ViewState& view) {
            view.steering.picked.clear();
            view.steering.adjusted.clear();
        });
    });
    connect(&selection, &Selection::changed, this, &HeadList::refresh);
    connect(&selection, &Selection::edited, this, [this](const ViewState& before) {
        const ViewState& view = m_selection.view();
        if (view.selected != before.selected || view.steering.picked != before.steering.picked) {
            // Once a new row has been laid out.
            QTimer::singleShot(50, this, &HeadList::revealSelected);
        }
    });
}

void HeadList::addRow() {
    const std::size_t index = m_rows.size();
    const Row& row = m_rows.emplace_back(
        Row{new QWidget, named(new QCheckBox, tr("Head switch"), tr("Steer this head, or not")),
            named(new NumberSlider(tr("Head scale"), 0.1, 1), tr("Head scale"),
                  tr("Multiplies α for this head alone"))});
    row.enabled->setMinimumWidth(fontMetrics().horizontalAdvance("L00H00") + 34);
    row.scale->setRange(-3, 3, -9.9, 9.9);
    row.scale->setPrefix("×");
    auto* layout = new QHBoxLayout(row.line);
    layout->setContentsMargins({});
    layout->addWidget(row.enabled);
    layout->addWidget(row.scale, 1);
    m_lines->addWidget(row.line);
    connect(row.enabled, &QCheckBox::clicked, this, [this, index] { adjust(index); });
    connect(row.scale, &NumberSlider::edited, this, [this, index] { adjust(index); });
}

void HeadList::refresh() {
    m_heads = m_selection.probes() ? m_selection.chosen() : std::vector<HeadSetting>();
    while (m_rows.size() < m_heads.size()) {
        addRow();
    }
    const std::optional<HeadId> selected =
        m_heads.empty() ? std::nullopt : std::optional(m_selection.head());
    for (std::size_t i = 0; i < m_rows.size(); ++i) {
        const Row& row = m_rows[i];
        row.line->setVisible(i < m_heads.size());
        if (i < m_heads.size()) {
            QFont weight = font();
            weight.setBold(m_heads[i].head == selected);
            row.enabled->setFont(weight);
            row.enabled->setText(qt(m_heads[i].head.name()));
            row.enabled->setAccessibleName(tr("Steer %1").arg(row.enabled->text()));
            row.enabled->setChecked(m_heads[i].enabled);
            row.scale->setValue(m_heads[i].scale);
            row.scale->setEnabled(m_heads[i].enabled);
        }
    }
    m_hint->setVisible(m_heads.empty());
    m_title->setText(tr("Chosen heads (%1)").arg(m_heads.size()));
}

void HeadList::adjust(std::size_t row) {
    const HeadSetting setting{m_heads[row].head, m_rows[row].enabled->isChecked(),
                              m_rows[row].scale->value()};
    m_selection.edit([&](ViewState& view) { view.steering.adjust(setting); });
}

void HeadList::revealSelected() {
    for (std::size_t i = 0; i < m_heads.size(); ++i) {
        if (m_heads[i].head == m_selection.head()) {
            m_scroller->ensureWidgetVisible(m_rows[i].line, 0, 8);
        }
    }
}

} // namespace headway
