#include "widgets/panels/head_list.h"

#include "core/model/site_grid.h"
#include "widgets/controls/number_slider.h"
#include "widgets/controls/rows.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QScrollArea>
#include <QScrollBar>
#include <QTimer>
#include <QToolButton>

#include <algorithm>

namespace headway {

HeadList::HeadList(Selection& selection)
    : m_selection(selection), m_title(emboldened(plainLabel())), m_hint(plainLabel()),
      m_scroller(new QScrollArea), m_lines(new QGridLayout) {
    auto* reset = named(new QToolButton, tr("Reset heads"),
                        tr("Go back to the top K, all on and at full strength"));
    reset->setText(tr("Reset"));
    m_hint->setWordWrap(true);
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(6, 4, 4, 4);
    column->addWidget(m_hint);
    column->addLayout(m_lines);
    column->addStretch();
    m_lines->setSpacing(0);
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
    connect(m_scroller->verticalScrollBar(), &QScrollBar::valueChanged, this, &HeadList::fillRows);
    connect(&selection, &Selection::changed, this, &HeadList::refresh);
    connect(&selection, &Selection::edited, this, [this](const ViewState& before) {
        const ViewState& view = m_selection.view();
        if (view.selected != before.selected || view.steering.picked != before.steering.picked) {
            // Once a new row has been laid out.
            QTimer::singleShot(50, this, &HeadList::revealSelected);
        }
    });
}

void HeadList::resizeEvent(QResizeEvent* event) {
    QWidget::resizeEvent(event);
    fillRows();
}

const HeadList::Row& HeadList::rowAt(std::size_t index) {
    if (m_rows.contains(index)) {
        return m_rows[index];
    }
    const Row& row = m_rows[index] =
        Row{new QWidget, named(new QCheckBox, tr("Head switch"), tr("Steer this one, or not")),
            named(new NumberSlider(tr("Head scale"), 0.1, 1), tr("Head scale"),
                  tr("Multiplies α for this one alone"))};
    row.enabled->setMinimumWidth(fontMetrics().horizontalAdvance("L00H00") + 34);
    row.scale->setRange(-3, 3, -9.9, 9.9);
    row.scale->setPrefix("×");
    auto* layout = new QHBoxLayout(row.line);
    layout->setContentsMargins(0, 1, 0, 1);
    layout->addWidget(row.enabled);
    layout->addWidget(row.scale, 1);
    m_lines->addWidget(row.line, static_cast<int>(index), 0);
    connect(row.enabled, &QCheckBox::clicked, this, [this, index] { adjust(index); });
    connect(row.scale, &NumberSlider::edited, this, [this, index] { adjust(index); });
    return row;
}

int HeadList::rowHeight() {
    return rowAt(0).line->sizeHint().height();
}

void HeadList::refresh() {
    const std::size_t before = m_heads.size();
    m_heads = m_selection.probes() ? m_selection.chosen() : std::vector<HeadSetting>();
    const auto [fewer, more] = std::ranges::minmax({before, m_heads.size()});
    const int height = m_heads.size() > before ? rowHeight() : 0;
    for (std::size_t i = fewer; i < more; ++i) {
        m_lines->setRowMinimumHeight(static_cast<int>(i), height);
    }
    fillRows();
    m_hint->setVisible(m_heads.empty());
    const ProbeRunPtr& probes = m_selection.probes();
    const QString noun = qt(nounOf(probes ? probes->result.site : Site::Heads));
    m_hint->setText(tr("No %1 is chosen. Raise K, or double-click a %1 in the heatmap.").arg(noun));
    m_title->setText(tr("Chosen %1s (%2)").arg(noun).arg(m_heads.size()));
}

void HeadList::fillRows() {
    constexpr int spare = 8;
    const int each = rowHeight();
    const int top = m_scroller->verticalScrollBar()->value();
    const std::size_t end = (top + height()) / each + spare;
    for (std::size_t i = std::max(0, top / each - spare); i < std::min(end, m_heads.size()); ++i) {
        rowAt(i);
    }
    const std::optional<HeadId> selected =
        m_heads.empty() || !m_selection.probes() ? std::nullopt : std::optional(m_selection.head());
    for (const auto& [i, row] : m_rows) {
        row.line->setVisible(i < m_heads.size());
        if (i < m_heads.size() && m_selection.probes()) {
            QFont weight = font();
            weight.setBold(m_heads[i].head == selected);
            row.enabled->setFont(weight);
            row.enabled->setText(qt(m_selection.probes()->result.label(m_heads[i].head)));
            row.enabled->setAccessibleName(tr("Steer %1").arg(row.enabled->text()));
            row.enabled->setChecked(m_heads[i].enabled);
            row.scale->setValue(m_heads[i].scale);
            row.scale->setEnabled(m_heads[i].enabled);
        }
    }
}

void HeadList::adjust(std::size_t row) {
    const HeadSetting setting{m_heads[row].head, m_rows[row].enabled->isChecked(),
                              m_rows[row].scale->value()};
    m_selection.edit([&](ViewState& view) { view.steering.adjust(setting); });
}

void HeadList::revealSelected() {
    if (m_heads.empty()) {
        return;
    }
    const auto found = std::ranges::find(m_heads, m_selection.head(), &HeadSetting::head);
    if (found != m_heads.end()) {
        const QRect line = m_lines->cellRect(static_cast<int>(found - m_heads.begin()), 0);
        m_scroller->ensureVisible(0, line.center().y(), 0, line.height() / 2 + 8);
    }
}

} // namespace headway
