#include "widgets/panels/run_list.h"

#include "core/base/names.h"
#include "widgets/controls/elided_label.h"
#include "widgets/controls/rows.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QDateTime>
#include <QLineEdit>
#include <QScrollBar>
#include <QTreeWidget>

#include <algorithm>

namespace headway {
namespace {

enum Column { Id, Kind, Status, Name, Started, Took, Model, Result };

QTreeWidgetItem* rowOf(const RunRecord& run) {
    const QDateTime started = QDateTime::fromString(qt(run.started), Qt::ISODate).toLocalTime();
    auto* item = new QTreeWidgetItem(QStringList{
        QString::number(run.id), qt(nameOf(run.kind)), qt(nameOf(run.status)),
        qt(run.name) + (run.note.empty() ? "" : " ✎"), started.toString("yyyy-MM-dd HH:mm:ss"),
        qt(duration(run.seconds)), qt(run.model), qt(run.summary).simplified()});
    item->setToolTip(Name, plainTooltip(qt(run.name + "\n" + run.note).trimmed().left(1000)));
    item->setToolTip(Model, plainTooltip(qt(run.model)));
    item->setToolTip(Result, plainTooltip(qt(run.summary).left(1000)));
    return item;
}

bool mentions(const RunRecord& run, const QStringList& words) {
    const QString text = qt(concat(run.id, " ", nameOf(run.kind), " ", nameOf(run.status), " ",
                                   run.name, " ", run.note, " ", run.model, " ", run.summary));
    return std::ranges::all_of(
        words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

} // namespace

RunList::RunList(RunFlow& flow, const WorkerLink& link)
    : m_flow(flow),
      m_words(named(new QLineEdit, tr("Filter runs"),
                    tr("Only the runs whose name, note, model, status or result has these words"))),
      m_kind(named(new QComboBox, tr("Kind of run"), tr("Only the runs of one kind"))),
      m_parts(named(new QCheckBox(tr("Parts of audits")), tr("Parts of audits"),
                    tr("Also list each training and scoring that an audit or ablation started"))),
      m_controls(new QHBoxLayout),
      m_table(named(new QTreeWidget, tr("Runs"),
                    tr("Select a run to read it, or several to compare them"))),
      m_hint(new ElidedLabel("Runs hint")) {
    m_words->setPlaceholderText(tr("Filter"));
    m_words->setClearButtonEnabled(true);
    m_kind->addItem(tr("every kind"));
    for (const std::string& kind : allNames<RunKind>()) {
        m_kind->addItem(qt(kind));
    }
    m_kind->setMaxVisibleItems(m_kind->count());
    m_table->setHeaderLabels({tr("Run"), tr("Kind"), tr("Status"), tr("Name"), tr("Started"),
                              tr("Took"), tr("Model"), tr("Result")});
    m_table->setRootIsDecorated(false);
    m_table->setAlternatingRowColors(true);
    m_table->setStyleSheet("QTreeView::item { padding: 3px 2px; }");
    m_table->setUniformRowHeights(true);
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);

    m_controls->addWidget(m_words, 1);
    m_controls->addWidget(m_kind);
    m_controls->addWidget(m_parts);
    m_controls->addSpacing(16);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addLayout(m_controls);
    layout->addWidget(m_table, 1);
    layout->addWidget(m_hint);

    connect(m_words, &QLineEdit::textChanged, this, &RunList::filter);
    connect(m_kind, &QComboBox::currentIndexChanged, this, &RunList::filter);
    connect(m_parts, &QCheckBox::toggled, this, &RunList::filter);
    connect(m_table, &QTreeWidget::itemSelectionChanged, this, &RunList::selectionChanged);
    connect(m_table, &QTreeWidget::itemActivated, this, &RunList::activated);
    connect(&flow, &RunFlow::listed, this, [this] {
        if (isVisible()) {
            list();
        }
    });
    // Another session numbers its runs alike.
    connect(&link, &WorkerLink::started, this, [this](Channel channel) {
        if (channel == Channel::Session) {
            m_wanted.clear();
            m_table->clearSelection();
            // Or a hidden list would hold the old session's rows until it is next shown.
            if (!isVisible()) {
                m_table->clear();
                m_runs = std::vector<RunRecord>();
            }
        }
    });
}

std::vector<RunRecord> RunList::selected() const {
    std::vector<RunRecord> runs;
    for (QTreeWidgetItem* item : m_table->selectedItems()) {
        runs.push_back(m_runs.at(m_table->indexOfTopLevelItem(item)));
    }
    std::ranges::sort(runs, {}, &RunRecord::id);
    return runs;
}

void RunList::addRowAction(QAction* action) {
    action->setShortcutContext(Qt::WidgetShortcut);
    m_table->addAction(action);
}

void RunList::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    list();
}

void RunList::list() {
    const auto isListed = [this](RunId id) {
        return std::ranges::count(m_flow.runs(), id, &RunRecord::id) > 0;
    };
    std::set<RunId> chosen;
    if (!m_wanted.empty() && std::ranges::all_of(m_wanted, isListed)) {
        chosen.swap(m_wanted);
    } else {
        std::ranges::transform(selected(), std::inserter(chosen, chosen.end()), &RunRecord::id);
    }
    const QString current = m_table->currentItem() ? m_table->currentItem()->text(Id) : QString();
    const int scrolled = m_table->verticalScrollBar()->value();
    {
        const QSignalBlocker quiet(m_table);
        m_table->clear();
        m_runs.assign(m_flow.runs().rbegin(), m_flow.runs().rend());
        for (const RunRecord& run : m_runs) {
            QTreeWidgetItem* item = rowOf(run);
            m_table->addTopLevelItem(item);
            if (item->text(Id) == current) {
                m_table->setCurrentItem(item, 0, QItemSelectionModel::NoUpdate);
            }
            if (chosen.contains(run.id)) {
                item->setSelected(true);
            }
        }
        filter();
    }
    for (int column = 0; column < Result; ++column) {
        m_table->resizeColumnToContents(column);
        m_table->setColumnWidth(
            column, std::min(m_table->columnWidth(column), 16 * fontMetrics().height()) + 12);
    }
    m_table->doItemsLayout();
    m_table->verticalScrollBar()->setValue(scrolled);
    emit selectionChanged();
}

void RunList::filter() {
    const QStringList words = m_words->text().split(' ', Qt::SkipEmptyParts);
    const int kind = m_kind->currentIndex() - 1;
    int shown = 0;
    for (int row = 0; row < std::ssize(m_runs); ++row) {
        const RunRecord& run = m_runs[row];
        const bool passes = (kind < 0 || run.kind == static_cast<RunKind>(kind)) &&
                            (m_parts->isChecked() || !m_flow.isPartOfAudit(run.id)) &&
                            (words.isEmpty() || mentions(run, words));
        QTreeWidgetItem* item = m_table->topLevelItem(row);
        // Nothing is deleted unseen.
        if (!passes && item->isSelected()) {
            item->setSelected(false);
        }
        item->setHidden(!passes);
        shown += passes ? 1 : 0;
    }
    m_hint->setText(
        m_runs.empty()
            ? tr("Nothing has run yet. Every probe, answer and evaluation is listed here.")
            : tr("%1 of %2 runs. Double-click one to show it again; Ctrl+click or Shift+click up "
                 "to four to compare them.")
                  .arg(shown)
                  .arg(m_runs.size()));
}

} // namespace headway
