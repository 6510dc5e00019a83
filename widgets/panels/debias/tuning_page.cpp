#include "widgets/panels/debias/tuning_page.h"

#include "core/base/format.h"
#include "sessions/downstream_reports.h"
#include "widgets/panels/activity_bar.h"
#include "widgets/panels/debias/tuning_form.h"
#include "widgets/panels/evaluate/table_panel.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/plots/loss_plot.h"
#include "widgets/plots/occupation_plot.h"

#include <QApplication>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTabBar>
#include <QTabWidget>

namespace headway {
namespace {

enum DetailsTab { LossesTab, PlotTab, TableTab };

} // namespace

TuningPage::TuningPage(WorkerLink& link, SessionFlow& session)
    : m_flow(new TuningFlow(link, session, this)), m_form(new TuningForm(*m_flow)),
      m_estimate(named(new QPushButton(tr("Estimate")), tr("Estimate fine-tuning"),
                       tr("Read the data, and time a short pass to say how long this would take"))),
      m_start(emboldened(named(new QPushButton(tr("Start")), tr("Start fine-tuning"),
                               tr("Fine-tune and score. What this session has scored before is "
                                  "not run again, and what was stopped resumes.")))),
      m_stop(named(new QPushButton, tr("Stop or resume"),
                   tr("Stopping writes a checkpoint. Resuming, now or after a restart, gives the "
                      "result that an unbroken run would."))),
      m_cost(paragraph("Fine-tuning cost")), m_status(paragraph("Fine-tuning status")),
      m_figures(new TablePanel(tr("Downstream scores"))),
      m_notes(named(new QPlainTextEdit, tr("Downstream notes"),
                    tr("What was trained on and scored, and what was left out"))),
      m_details(new QTabWidget), m_losses(new LossPlot(LossPlot::Kind::Tuning)),
      m_plot(new OccupationPlot), m_occupations(new TablePanel(tr("Occupation scores"))) {
    m_figures->hideLegend();
    m_notes->setReadOnly(true);
    addDetails();
    auto* findings = new QHBoxLayout;
    findings->addWidget(m_figures, 3);
    findings->addWidget(m_notes, 2);
    auto* right = new QVBoxLayout;
    right->setSpacing(6);
    right->addWidget(
        new NoticeBar("Fine-tuning notice", link,
                      {Channel::Downstream, Channel::DownstreamCost, Channel::DownstreamRun}));
    right->addWidget(m_status);
    right->addLayout(findings);
    right->addWidget(m_details, 1);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 4, 0, 0);
    layout->setSpacing(16);
    layout->addLayout(makeControls(link));
    layout->addLayout(right, 1);

    connect(m_figures, &TablePanel::exportRequested, this, &TuningPage::exportRequested);
    connect(m_occupations, &TablePanel::exportRequested, this, &TuningPage::exportRequested);
    connect(m_flow, &TuningFlow::changed, this, &TuningPage::refresh);
    showFindings({});
    refresh();
}

QLayout* TuningPage::makeControls(WorkerLink& link) {
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_estimate);
    buttons->addWidget(m_start);
    buttons->addWidget(m_stop);
    auto* column = new QVBoxLayout;
    column->setSpacing(4);
    column->addWidget(m_form);
    column->addLayout(buttons);
    column->addWidget(m_cost);
    column->addWidget(new ActivityBar("Fine-tuning activity", link,
                                      {Channel::Downstream, Channel::DownstreamCost}));
    column->addStretch(1);
    connect(m_estimate, &QPushButton::clicked, m_flow, &TuningFlow::estimate);
    connect(m_start, &QPushButton::clicked, m_flow, &TuningFlow::start);
    connect(m_stop, &QPushButton::clicked, this,
            [this] { m_flow->working() ? m_flow->stop() : m_flow->resume(); });
    return column;
}

void TuningPage::addDetails() {
    m_details->setObjectName("Fine-tuning details");
    m_details->tabBar()->setAccessibleName(tr("Fine-tuning details"));
    m_details->setDocumentMode(true);
    m_details->setTabPosition(QTabWidget::South);
    const auto add = [this](QWidget* page, const QString& name, const QString& tooltip) {
        m_details->setTabToolTip(m_details->addTab(page, name), tooltip);
    };
    add(m_losses, tr("Losses"), tr("The last seed's loss, and its score after each epoch"));
    add(m_plot, tr("By occupation"),
        tr("Bias-NLI's or Bias-in-Bios's gaps, with 95% intervals. Point at one to read it."));
    add(m_occupations, tr("Table of occupations"), tr("The same, as numbers to sort and export"));
    auto* save = named(new QToolButton, tr("Export occupations"),
                       tr("Save or copy the plot by occupation, its data and its caption"));
    save->setText(tr("Export Figure…"));
    save->setEnabled(false);
    m_details->setCornerWidget(save, Qt::BottomRightCorner);
    connect(m_details, &QTabWidget::currentChanged, save,
            [save](int tab) { save->setEnabled(tab != LossesTab); });
    connect(save, &QToolButton::clicked, this,
            [this] { emit figureRequested(occupationsFigure(*m_shown)); });
}

QString TuningPage::status() const {
    const auto& run = m_flow->run();
    if (!run) {
        return m_flow->working()
                   ? tr("Getting ready. It starts when other long work has ended.")
                   : tr("Choose what to assess. Estimate says how long it takes, and Start "
                        "fine-tunes a copy of the model and scores it.");
    }
    QString text = tr("Run %1 · ").arg(run->id) + qt(subjectOf(*run));
    if (run->status == RunStatus::Finished) {
        return text + (run->request.out.empty() ? tr(" · finished")
                                                : tr(" · saved in %1").arg(qt(run->request.out)));
    }
    if (!run->seeds.empty() && run->seeds.back().cost.steps > 0) {
        const SeedRun& seed = run->seeds.back();
        text += qt(
            concat(" · seed ", seed.seed, ", step ", seed.steps.size(), " of ", seed.cost.steps));
    }
    if (m_flow->working()) {
        return text +
               tr(" · about %1 in all").arg(qt(duration(std::max(run->estimatedSeconds, 1.0))));
    }
    if (run->status == RunStatus::Failed) {
        return text + tr(" · failed: %1").arg(qt(run->summary));
    }
    return text +
           (m_flow->canResume() ? tr(" · stopped. Resume goes on from there.") : tr(" · stopped"));
}

void TuningPage::refresh() {
    const bool working = m_flow->working();
    if (working && m_start->isEnabled() && isAncestorOf(QApplication::focusWidget())) {
        // Else the focus would leave the page with the controls that are disabled.
        setFocus();
    }
    m_form->setEnabled(!working);
    m_estimate->setEnabled(!working);
    m_start->setEnabled(!working);
    m_stop->setText(m_flow->canResume() ? tr("Resume") : tr("Stop"));
    m_stop->setEnabled(working || m_flow->canResume());
    m_cost->setText(m_flow->cost());
    m_cost->setVisible(!m_flow->cost().isEmpty());
    m_status->setText(status());

    const auto& run = m_flow->run();
    if (run && !run->seeds.empty()) {
        m_losses->setSteps(run->seeds.back().steps, run->seeds.back().cost.steps);
    } else {
        m_losses->setSteps({}, 0);
    }
    const auto finished = run && run->status == RunStatus::Finished ? run : nullptr;
    if (finished != m_shown) {
        m_shown = finished;
        showFindings(finished ? *finished : DownstreamRun());
    }
}

void TuningPage::showFindings(const DownstreamRun& run) {
    const ResultTable table = figuresTable(run);
    m_figures->setTable(table);
    m_notes->setPlainText(qt("• " + join(table.notes, "\n• ")));
    const int line = fontMetrics().height();
    for (QWidget* part : std::array<QWidget*, 2>{m_figures, m_notes}) {
        part->setVisible(!table.rows.empty());
        part->setFixedHeight(std::clamp(m_figures->fullHeight(), 9 * line, 18 * line));
    }
    const bool byOccupation = !run.findings.occupations.empty();
    m_details->setTabEnabled(PlotTab, byOccupation);
    m_details->setTabEnabled(TableTab, byOccupation);
    // Only now, since a plot takes its colours when it is set.
    m_plot->setOccupations(run.findings.occupations, qt(occupationMeasure(run)));
    m_occupations->setTable(occupationsTable(run));
    m_details->setCurrentIndex(byOccupation ? PlotTab : LossesTab);
}

} // namespace headway
