#include "widgets/panels/runs_view.h"

#include "core/data/messages.h"
#include "sessions/runs/run_kinds.h"
#include "widgets/controls/question.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/activity_bar.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/panels/run_details.h"
#include "widgets/panels/run_list.h"

#include <QAction>
#include <QClipboard>
#include <QGuiApplication>
#include <QToolButton>

namespace headway {
namespace {

/// More would not fit side by side.
constexpr std::size_t mostCompared = 4;

bool canShow(const RunRecord& run) {
    return run.hasResults() || run.kind == RunKind::Train || run.kind == RunKind::Downstream ||
           run.kind == RunKind::Audit;
}

} // namespace

RunsView::RunsView(WorkerLink& link, Selection& selection)
    : m_link(link), m_selection(selection), m_flow(new RunFlow(link, selection, this)),
      m_list(new RunList(*m_flow, link)), m_details(new RunDetails(*m_flow, selection)) {
    m_show = addButton(tr("Show"), tr("Show run"), {},
                       tr("Show the run again in its tab, with its settings (Enter)"),
                       &RunsView::showSelected);
    m_repeat = addButton(tr("Repeat"), tr("Repeat run"), {}, {}, &RunsView::repeatOrStop);
    m_copy = addButton(tr("Copy Command"), tr("Copy command"), QKeySequence::Copy,
                       tr("Copy the command line that asks for the same (Ctrl+C)"),
                       &RunsView::copyCommands);
    m_delete = addButton(tr("Delete…"), tr("Delete runs"), QKeySequence::Delete,
                         tr("Delete the runs, after saying what rests on them (Del)"),
                         &RunsView::deleteSelected);
    auto* rename = new QAction(tr("Rename"), this);
    rename->setShortcut(Qt::Key_F2);
    m_list->addRowAction(rename);
    m_list->controls().addWidget(new ActivityBar(tr("Repeat progress"), link, {Channel::Repeat}),
                                 1);

    auto* parts = new QSplitter(Qt::Vertical);
    parts->addWidget(m_list);
    parts->addWidget(m_details);
    parts->setChildrenCollapsible(false);
    parts->setHandleWidth(10);
    parts->setSizes({5000, 5000});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addWidget(new NoticeBar("Runs notice", link, {Channel::Repeat, Channel::RunEdit}));
    layout->addWidget(new NoticeBar("Run notice", link, {Channel::RunDetail}));
    layout->addWidget(parts, 1);

    connect(rename, &QAction::triggered, m_details, &RunDetails::editName);
    connect(m_list, &RunList::activated, this, &RunsView::showSelected);
    connect(m_list, &RunList::selectionChanged, this, [this] {
        const std::vector<RunRecord> runs = m_list->selected();
        m_details->showRuns(runs.size() <= mostCompared ? runs : std::vector<RunRecord>());
        enableActions();
    });
    connect(m_details, &RunDetails::exportRequested, this, &RunsView::exportRequested);
    connect(m_flow, &RunFlow::listed, this, [this] { emit listed(m_flow->runs()); });
    connect(m_flow, &RunFlow::inspected, this, &RunsView::enableActions);
    connect(m_flow, &RunFlow::repeated, m_list, [this](RunId original, RunId repeat) {
        m_list->selectNext({original, repeat});
    });
    connect(m_flow, &RunFlow::deletionPlanned, this, &RunsView::confirm);
    connect(m_flow, &RunFlow::done, this, &RunsView::done);
    // A command in a terminal may have added runs meanwhile.
    connect(qGuiApp, &QGuiApplication::applicationStateChanged, this,
            [this](Qt::ApplicationState state) {
                if (state == Qt::ApplicationActive && isVisible()) {
                    m_flow->fetch();
                }
            });
    connect(&link, &WorkerLink::started, this, &RunsView::enableActions);
    connect(&link, &WorkerLink::ended, this, &RunsView::enableActions);
    enableActions();
}

QAction* RunsView::addButton(const QString& text, const QString& name, const QKeySequence& keys,
                             const QString& tooltip, void (RunsView::*act)()) {
    auto* action = new QAction(this);
    action->setText(text);
    action->setIconText(text);
    action->setShortcut(keys);
    action->setToolTip(plainTooltip(tooltip));
    connect(action, &QAction::triggered, this, act);
    m_list->addRowAction(action);
    auto* button = named(new QToolButton, name, tooltip);
    button->setDefaultAction(action);
    m_list->controls().addWidget(button);
    return action;
}

void RunsView::enableActions() {
    const std::vector<RunRecord> runs = m_list->selected();
    const bool alone = runs.size() == 1;
    const bool repeating = m_link.busy(Channel::Repeat);
    const bool writable = !m_selection.readOnly();
    m_show->setEnabled(alone && canShow(runs.front()));
    m_repeat->setEnabled(repeating || (alone && writable && canRepeat(runs.front().kind)));
    m_repeat->setText(repeating ? tr("Stop") : tr("Repeat"));
    m_repeat->setIconText(m_repeat->text());
    m_repeat->setToolTip(plainTooltip(
        repeating ? tr("Stop the repeat. What it has measured is saved")
                  : tr("Run it again with its own settings, and set the two side by side. What the "
                       "session has measured is reused, so a stopped run resumes")));
    m_copy->setEnabled(!m_details->commands().isEmpty());
    m_delete->setEnabled(!runs.empty() && writable);
}

void RunsView::showSelected() {
    const std::vector<RunRecord> runs = m_list->selected();
    if (runs.size() != 1 || !canShow(runs.front())) {
        return;
    }
    const RunKind kind = runs.front().kind;
    const RunId id = runs.front().id;
    emit chosen(kind, id);
    if (kind == RunKind::Embed) {
        emit embedRunChosen(id);
    } else if (kind == RunKind::Train || kind == RunKind::Bias) {
        emit debiasRunChosen(id, kind);
    } else if (kind < RunKind::Train) {
        emit runChosen(id);
        emit kindChosen(kind);
    }
}

void RunsView::repeatOrStop() {
    m_link.busy(Channel::Repeat) ? m_link.cancel(Channel::Repeat)
                                 : m_flow->repeat(m_list->selected().at(0));
}

void RunsView::copyCommands() {
    QGuiApplication::clipboard()->setText(m_details->commands());
    emit done(tr("The command line is on the clipboard."));
}

void RunsView::deleteSelected() {
    std::vector<RunId> ids;
    std::ranges::transform(m_list->selected(), std::back_inserter(ids), &RunRecord::id);
    m_details->storeEdits();
    m_flow->planDeletion(ids);
}

void RunsView::confirm(const RunDeletion& plan) {
    const QString subject = plan.asked.size() == 1 ? tr("run %1").arg(plan.asked.front().id)
                                                   : qt(counted(std::ssize(plan.asked), "run"));
    const QString consequences = qt(plan.consequences());
    const QString text =
        (consequences.isEmpty()
             ? tr("Delete %1? Nothing else rests on that.").arg(subject)
             : tr("Delete %1, and all that needs it?\n\n%2").arg(subject, consequences)) +
        tr("\n\nThis cannot be undone. Models and other files that were written stay on disk.");
    askYesOrNo(this, QMessageBox::Warning, tr("Delete runs"), text, this, [this, ids = plan.ids()] {
        emit deletionAgreed(ids);
    })->setDefaultButton(QMessageBox::No);
}

void RunsView::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    m_flow->fetch();
}

} // namespace headway
