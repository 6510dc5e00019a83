#include "widgets/panels/runs_view.h"

#include "core/base/names.h"
#include "sessions/store/runs.h"
#include "widgets/controls/rows.h"

#include <QDateTime>
#include <QTreeWidget>

#include <set>

namespace headway {

RunsView::RunsView(WorkerLink& link, Selection& selection)
    : m_link(link), m_hint(plainLabel()), m_table(new QTreeWidget) {
    m_table->setObjectName("Runs");
    m_table->setAccessibleName(tr("Runs"));
    m_table->setHeaderLabels({tr("Run"), tr("Kind"), tr("Status"), tr("Started"), tr("Took"),
                              tr("Model"), tr("Result")});
    m_table->setRootIsDecorated(false);
    m_table->setAlternatingRowColors(true);
    m_table->setStyleSheet("QTreeView::item { padding: 4px 2px; }");
    m_table->setUniformRowHeights(true);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_hint);
    layout->addWidget(m_table, 1);

    connect(m_table, &QTreeWidget::itemActivated, this, [this](const QTreeWidgetItem* item) {
        if (item->data(0, Qt::UserRole).toBool()) {
            choose(parseName<RunKind>(item->text(1).toStdString()), item->text(0).toLongLong());
        }
    });
    connect(&selection, &Selection::loaded, this, &RunsView::fetch);
    connect(&link, &WorkerLink::ended, this, [this](Channel channel) {
        static const std::set recording{Channel::Probe,    Channel::Answer,   Channel::Embed,
                                        Channel::Evaluate, Channel::Train,    Channel::TrainRun,
                                        Channel::Bias,     Channel::Baseline, Channel::Downstream,
                                        Channel::Audit,    Channel::Import};
        if (recording.contains(channel)) {
            fetch();
        }
    });
}

void RunsView::choose(RunKind kind, RunId id) {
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

void RunsView::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    fetch();
}

void RunsView::fetch() {
    m_link.request(Channel::Runs, Urgency::Immediate,
                   [this](Workbench& workbench, const Progress& /*progress*/, const auto& post) {
                       post([this, runs = listRuns(workbench.database())] {
                           emit listed(runs);
                           if (isVisible()) {
                               list(runs);
                           }
                       });
                   });
}

void RunsView::list(const std::vector<RunRecord>& runs) {
    m_hint->setText(
        runs.empty() ? tr("Nothing has run yet. Every probe, answer and evaluation is listed here.")
                     : tr("Double-click a run to show it again, with its settings."));
    m_table->clear();
    for (const RunRecord& run : runs) {
        const QDateTime started = QDateTime::fromString(qt(run.started), Qt::ISODate).toLocalTime();
        auto* item = new QTreeWidgetItem(
            QStringList{QString::number(run.id), qt(nameOf(run.kind)), qt(nameOf(run.status)),
                        started.toString("yyyy-MM-dd HH:mm:ss"), qt(duration(run.seconds)),
                        qt(run.model), qt(run.summary).simplified()});
        m_table->insertTopLevelItem(0, item);
        const bool showsUnfinished = run.kind == RunKind::Train ||
                                     run.kind == RunKind::Downstream || run.kind == RunKind::Audit;
        item->setData(0, Qt::UserRole, run.hasResults() || showsUnfinished);
        item->setToolTip(m_table->columnCount() - 1, plainTooltip(qt(run.summary).left(1000)));
    }
    for (int column = 0; column + 1 < m_table->columnCount(); ++column) {
        m_table->resizeColumnToContents(column);
        m_table->setColumnWidth(column, m_table->columnWidth(column) + 16);
    }
}

} // namespace headway
