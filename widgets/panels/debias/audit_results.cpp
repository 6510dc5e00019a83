#include "widgets/panels/debias/audit_results.h"

#include "core/base/format.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/evaluate/table_panel.h"
#include "widgets/plots/audit_plot.h"

#include <QCheckBox>
#include <QComboBox>
#include <QPlainTextEdit>
#include <QToolButton>

namespace headway {

AuditResults::AuditResults(AuditFlow& flow, AuditFlow::Page page)
    : QSplitter(Qt::Vertical), m_flow(flow), m_page(page), m_table(new TablePanel(tr("Audit"))),
      m_byModel(named(new QCheckBox(tr("By model")), tr("By model"),
                      tr("A row for each model, with each benchmark's main metrics"))),
      m_notes(named(new QPlainTextEdit, tr("Audit notes"),
                    tr("The budgets, the caveats, and what was left out"))),
      m_plot(new AuditPlot), m_plotHint(plainLabel()),
      m_fairness(makeMetricBox(tr("Fairness metric"), tr("What the plot shows upward"),
                               &AuditControls::fairness)),
      m_quality(makeMetricBox(tr("Quality metric"), tr("What the plot shows across"),
                              &AuditControls::quality)),
      m_save(named(new QToolButton, tr("Export audit figure"),
                   tr("Save or copy the plot, its data and its caption"))) {
    m_table->hideLegend();
    m_table->controls().addWidget(m_byModel);
    m_notes->setReadOnly(true);
    auto* below = new QSplitter;
    below->addWidget(makePlotPanel());
    below->addWidget(m_notes);
    below->setSizes({580, 300});
    addWidget(m_table);
    addWidget(below);
    setSizes({280, 300});
    setHandleWidth(6);

    connect(m_table, &TablePanel::exportRequested, this, &AuditResults::exportRequested);
    connect(m_byModel, &QCheckBox::clicked, this, &AuditResults::showTable);
    connect(m_save, &QToolButton::clicked, this,
            [this] { emit figureRequested(auditFigure(*m_run, m_plot->tradeoff())); });
    connect(&flow, &AuditFlow::changed, this, &AuditResults::refresh);
}

QWidget* AuditResults::makePlotPanel() {
    m_save->setText(tr("Export…"));
    m_plotHint->setAlignment(Qt::AlignCenter);
    m_plotHint->setWordWrap(true);
    auto* header = new QHBoxLayout;
    header->addWidget(m_fairness, 1);
    header->addWidget(new QLabel(tr("against")));
    header->addWidget(m_quality, 1);
    header->addWidget(m_save);
    auto* panel = new QWidget;
    auto* layout = new QVBoxLayout(panel);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addLayout(header);
    layout->addWidget(m_plot, 1);
    layout->addWidget(m_plotHint, 1);
    return panel;
}

QComboBox* AuditResults::makeMetricBox(const QString& name, const QString& tooltip,
                                       std::string AuditControls::*metric) {
    auto* box = named(new QComboBox, name, tooltip);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(10);
    box->setMaxVisibleItems(24);
    connect(box, &QComboBox::activated, this, [this, box, metric] {
        m_flow.edit(m_page, [&](AuditControls& controls) {
            controls.*metric = box->currentData().toString().toStdString();
        });
        showPlot();
    });
    return box;
}

void AuditResults::refresh() {
    const AuditRunPtr& run = m_flow.state(m_page).run;
    if (std::exchange(m_run, run) == run || !run) {
        return;
    }
    m_fairness->clear();
    m_quality->clear();
    for (const Measure& measure : run->audit.measures()) {
        (measure.ideal ? m_fairness : m_quality)
            ->addItem(qt(measure.label), qt(metricName(measure)));
    }
    showTable();
    showPlot();
}

void AuditResults::showTable() {
    const ResultTable table =
        m_byModel->isChecked() ? auditModelsTable(m_run->audit) : auditTable(m_run->audit);
    m_table->setTable(table);
    m_notes->setPlainText(qt("• " + join(table.notes, "\n• ")));
}

void AuditResults::showPlot() {
    const AuditControls& controls = m_flow.state(m_page).controls;
    // The choice may be another run's, or be yet to come in this one.
    const auto offered = [](const QComboBox* box, const std::string& name) {
        return box->findData(qt(name)) >= 0 ? name : "";
    };
    const bool hasBoth = m_fairness->count() > 0 && m_quality->count() > 0;
    const Tradeoff tradeoff = hasBoth
                                  ? tradeoffOf(m_run->audit, offered(m_fairness, controls.fairness),
                                               offered(m_quality, controls.quality))
                                  : Tradeoff();
    m_fairness->setCurrentIndex(m_fairness->findData(qt(metricName(tradeoff.fairness))));
    m_quality->setCurrentIndex(m_quality->findData(qt(metricName(tradeoff.quality))));
    m_plot->setTradeoff(tradeoff);
    m_plotHint->setText(hasBoth
                            ? tr("No model has both of these metrics. Choose others.")
                            : tr("The plot needs a metric of fairness and one of quality. "
                                 "StereoSet and Bias-NLI each give both, once they are scored."));
    m_plotHint->setVisible(tradeoff.points.empty());
    m_plot->setVisible(!tradeoff.points.empty());
    m_save->setEnabled(!tradeoff.points.empty());
}

} // namespace headway
