#include "widgets/panels/debias/audit_page.h"

#include "widgets/controls/elided_label.h"
#include "widgets/panels/activity_bar.h"
#include "widgets/panels/debias/audit_form.h"
#include "widgets/panels/debias/audit_results.h"
#include "widgets/panels/notice_bar.h"

#include <QApplication>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>

namespace headway {

AuditPage::AuditPage(WorkerLink& link, AuditFlow& flow, AuditFlow::Page page,
                     const TrainingFlow& training)
    : m_flow(flow), m_page(page), m_form(new AuditForm(flow, page, training)),
      m_estimate(named(new QPushButton(tr("Estimate")), tr("Estimate audit"),
                       tr("Read the data and the models, and say how long this would take"))),
      m_start(emboldened(named(new QPushButton(tr("Start")), tr("Start audit"),
                               tr("What is trained or scored already is not run again, so one "
                                  "more model costs one model")))),
      m_stop(named(new QPushButton, tr("Stop or resume audit"),
                   tr("Stopping keeps the results so far, and writes a checkpoint. Resuming, now "
                      "or after a restart, gives the table that an unbroken run would."))),
      m_status(new ElidedLabel("Audit status")), m_hint(plainLabel()),
      m_results(new AuditResults(flow, page)) {
    m_hint->setObjectName("Audit hint");
    m_hint->setAlignment(Qt::AlignCenter);
    m_hint->setWordWrap(true);
    auto* right = new QVBoxLayout;
    right->setSpacing(4);
    right->addWidget(new NoticeBar("Audit notice", link,
                                   {Channel::Audit, Channel::AuditCost, Channel::AuditRun}));
    right->addWidget(m_status);
    right->addWidget(m_hint, 1);
    right->addWidget(m_results, 1);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 4, 0, 0);
    layout->setSpacing(12);
    layout->addLayout(makeControls(link));
    layout->addLayout(right, 1);
    connect(&flow, &AuditFlow::changed, this, &AuditPage::refresh);
    refresh();
}

QLayout* AuditPage::makeControls(WorkerLink& link) {
    auto* sheet = new QWidget;
    auto* top = new QVBoxLayout(sheet);
    top->setContentsMargins(0, 0, 4, 0);
    top->addWidget(m_form);
    top->addStretch(1);
    auto* scroll = new QScrollArea;
    scroll->setWidget(sheet);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setFixedWidth(sheet->minimumSizeHint().width() +
                          scroll->verticalScrollBar()->sizeHint().width());
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_estimate);
    buttons->addWidget(m_start);
    buttons->addWidget(m_stop);
    auto* column = new QVBoxLayout;
    column->setSpacing(4);
    column->addWidget(scroll, 1);
    column->addLayout(buttons);
    column->addWidget(
        new ActivityBar("Audit activity", link, {Channel::Audit, Channel::AuditCost}));
    connect(m_estimate, &QPushButton::clicked, this, [this] { m_flow.estimate(m_page); });
    connect(m_start, &QPushButton::clicked, this, [this] { m_flow.start(m_page); });
    connect(m_stop, &QPushButton::clicked, this,
            [this] { m_flow.working() ? m_flow.stop() : m_flow.resume(m_page); });
    return column;
}

QString AuditPage::hint() const {
    if (m_flow.working() == m_page) {
        return tr("Reading the data and the models, and timing them. It starts when other long "
                  "work has ended.");
    }
    return m_page == AuditFlow::Audits
               ? tr("Does debiasing survive fine-tuning, and what does it cost?\n\nName a base "
                    "model, put the debiased ones beside it, and press Estimate or Start.")
               : tr("Which part of MABEL does the work?\n\nChoose the studies, and press Estimate "
                    "or Start. Each variant is trained, and then audited against the full one.");
}

QString AuditPage::status() const {
    const AuditFlow::State& state = m_flow.state(m_page);
    if (!state.cost.isEmpty() || !state.run) {
        return state.cost;
    }
    const AuditRun& run = *state.run;
    if (run.status == RunStatus::Finished || run.status == RunStatus::Failed) {
        return tr("Run %1 · ").arg(run.id) + qt(run.summary);
    }
    return tr("Run %1 · %2 of %3 parts done · ").arg(run.id).arg(run.partsDone).arg(run.parts) +
           (m_flow.working() == m_page
                ? tr("about %1 in all").arg(qt(duration(std::max(run.estimatedSeconds, 1.0))))
                : tr("Resume goes on from there."));
}

void AuditPage::refresh() {
    const bool working = m_flow.working().has_value();
    if (working && m_start->isEnabled() && isAncestorOf(QApplication::focusWidget())) {
        // Else the focus would leave the page with the controls that are disabled.
        setFocus();
    }
    m_form->setEnabled(m_flow.working() != m_page);
    m_estimate->setEnabled(!working);
    m_start->setEnabled(!working);
    m_stop->setText(m_flow.canResume(m_page) ? tr("Resume") : tr("Stop"));
    m_stop->setEnabled(working || m_flow.canResume(m_page));
    m_status->setText(status());
    m_hint->setText(hint());
    const bool hasRun = m_flow.state(m_page).run != nullptr;
    m_hint->setVisible(!hasRun);
    m_results->setVisible(hasRun);
}

} // namespace headway
