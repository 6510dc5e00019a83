#include "widgets/panels/debias/train_page.h"

#include "widgets/controls/rows.h"
#include "widgets/panels/activity_bar.h"
#include "widgets/panels/debias/compare_offers.h"
#include "widgets/panels/debias/training_form.h"
#include "widgets/panels/evaluate/table_panel.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/plots/loss_plot.h"

#include <QApplication>
#include <QPushButton>

namespace headway {

using State = TrainingFlow::State;

TrainPage::TrainPage(WorkerLink& link, TrainingFlow& flow)
    : m_flow(flow), m_form(new TrainingForm(flow)),
      m_start(named(new QPushButton(tr("Train")), tr("Train"),
                    tr("Train a copy of the model with these settings. If they are a paused run's, "
                       "it resumes."))),
      m_pause(named(new QPushButton, tr("Pause or resume"),
                    tr("Pausing writes a checkpoint. Resuming, now or after a restart, gives the "
                       "result that an unbroken run would."))),
      m_cancel(named(new QPushButton(tr("Cancel")), tr("Cancel training"),
                     tr("Stop, and give the training up. Its checkpoint stays in its folder."))),
      m_offers(new CompareOffers), m_status(plainLabel()), m_plot(new LossPlot),
      m_scores(new TablePanel(tr("Checkpoint scores"))) {
    m_status->setObjectName("Training status");
    m_status->setWordWrap(true);
    m_status->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* left = new QVBoxLayout;
    left->setSpacing(6);
    left->addWidget(m_form);
    left->addLayout(makeButtons());
    left->addWidget(new ActivityBar("Training activity", link, {Channel::Train}));
    left->addWidget(m_offers);
    left->addStretch(1);
    auto* right = new QVBoxLayout;
    right->setSpacing(6);
    right->addWidget(new NoticeBar("Training notice", link, {Channel::Train}));
    right->addWidget(m_status);
    right->addWidget(m_plot, 1);
    right->addWidget(m_scores);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 4, 0, 0);
    layout->setSpacing(16);
    layout->addLayout(left);
    layout->addLayout(right, 1);

    connect(m_offers, &CompareOffers::benchmarksRequested, this, &TrainPage::benchmarksRequested);
    connect(m_offers, &CompareOffers::embeddingsRequested, this, &TrainPage::embeddingsRequested);
    connect(m_scores, &TablePanel::exportRequested, this, &TrainPage::exportRequested);
    connect(&flow, &TrainingFlow::changed, this, &TrainPage::refresh);
    connect(&flow, &TrainingFlow::controlsChanged, this, &TrainPage::markNextStep);
    refresh();
}

QLayout* TrainPage::makeButtons() {
    auto* row = new QHBoxLayout;
    row->addWidget(m_start);
    row->addWidget(m_pause);
    row->addWidget(m_cancel);
    connect(m_start, &QPushButton::clicked, &m_flow, &TrainingFlow::start);
    connect(m_cancel, &QPushButton::clicked, &m_flow, &TrainingFlow::cancel);
    connect(m_pause, &QPushButton::clicked, this,
            [this] { m_flow.state() == State::Paused ? m_flow.resume() : m_flow.pause(); });
    return row;
}

QString TrainPage::status() const {
    const State state = m_flow.state();
    const auto& run = m_flow.run();
    if (!run) {
        if (state == State::Training) {
            return tr("Getting ready. Training starts when other long work has ended.");
        }
        return state == State::Paused
                   ? tr("Paused before the first step.")
                   : tr("Press Train. The losses appear here as they come. The starter pairs are "
                        "for trying it; to lessen a model's bias, choose SNLI or MNLI.");
    }
    const QString subject =
        tr("Run %1 · %2 on %3")
            .arg(QString::number(run->id), qt(Path(run->request.model.name).filename()),
                 run->dataTitle.empty() ? tr("no pairs") : qt(run->dataTitle));
    const QString step = tr("step %1 of %2").arg(run->steps.size()).arg(run->totalSteps);
    if (state == State::Stopping) {
        return tr("%1 · writing a checkpoint…").arg(subject);
    }
    if (state == State::Training) {
        return tr("%1 · %2").arg(subject, step);
    }
    if (state == State::Paused &&
        (run->status == RunStatus::Running || run->status == RunStatus::Interrupted)) {
        return tr("%1 · interrupted at %2. Resume goes on from the last checkpoint in %3")
            .arg(subject, step, qt(run->request.out));
    }
    if (run->status == RunStatus::Finished || run->status == RunStatus::Failed) {
        return tr("%1 · %2: %3")
            .arg(subject, run->status == RunStatus::Failed ? tr("failed") : tr("finished"),
                 qt(run->summary));
    }
    if (state != State::Paused) {
        return tr("%1 · %2").arg(subject,
                                 run->summary.empty() ? tr("cancelled") : qt(run->summary));
    }
    return tr("%1 · paused at %2. Its folder is %3").arg(subject, step, qt(run->request.out));
}

void TrainPage::markNextStep() {
    const QPushButton* next = m_flow.startResumes() ? m_pause : m_start;
    for (QPushButton* button : {m_start, m_pause}) {
        QFont lettering = button->font();
        lettering.setBold(button == next);
        button->setFont(lettering);
    }
}

void TrainPage::refresh() {
    const State state = m_flow.state();
    const TrainRun none;
    const TrainRun& run = m_flow.run() ? *m_flow.run() : none;
    const bool working = state == State::Training || state == State::Stopping;
    if (working && m_start->isEnabled() && isAncestorOf(QApplication::focusWidget())) {
        // Else the focus would leave the page with the controls that are disabled.
        setFocus();
    }
    m_form->setEnabled(!working);
    m_start->setEnabled(!working);
    m_pause->setText(state == State::Paused ? tr("Resume") : tr("Pause"));
    m_cancel->setEnabled(state == State::Training || state == State::Paused);
    m_pause->setEnabled(m_cancel->isEnabled());
    markNextStep();
    m_offers->setVisible(run.status == RunStatus::Finished);
    m_offers->setModels({qt(run.request.model.name), qt(run.request.out)});
    m_status->setText(status());
    m_plot->setSteps(run.steps, run.totalSteps);
    m_scores->setVisible(!run.scores.empty());
    if (run.scores != m_shownScores) {
        m_shownScores = run.scores;
        m_scores->setTable(checkpointTable(run.scores));
        m_scores->setFixedHeight(std::min(m_scores->fullHeight(), 15 * fontMetrics().height()));
    }
}

} // namespace headway
