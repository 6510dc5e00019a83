#include "widgets/panels/run_details.h"

#include "widgets/controls/rows.h"
#include "widgets/panels/evaluate/table_panel.h"

#include <QFontDatabase>
#include <QFormLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPlainTextEdit>

#include <algorithm>

namespace headway {

RunDetails::RunDetails(RunFlow& flow, const Selection& selection)
    : m_flow(flow), m_selection(selection),
      m_name(named(new QLineEdit, tr("Run name"), tr("Your own name for this run (F2)"))),
      m_note(named(new QPlainTextEdit, tr("Run note"),
                   tr("What you want to remember of this run. It is saved as you type"))),
      m_command(named(new QPlainTextEdit, tr("Run command"),
                      tr("The command line that asks for the same, in this session"))),
      m_settings(new TablePanel(tr("Run settings"))), m_results(new TablePanel(tr("Run results"))) {
    m_note->setTabChangesFocus(true);
    m_command->setReadOnly(true);
    m_command->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    m_command->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    auto* own = new QWidget;
    auto* form = new QFormLayout(own);
    form->setContentsMargins(0, 2, 0, 0);
    form->addRow(tr("&Name"), m_name);
    form->addRow(tr("N&ote"), m_note);
    form->addRow(tr("Command"), m_command);
    addWidget(own);
    addWidget(m_settings);
    addWidget(m_results);
    setChildrenCollapsible(false);
    setHandleWidth(10);
    setSizes({3000, 3000, 4000});

    m_pause.setSingleShot(true);
    m_pause.setInterval(700);
    connect(&m_pause, &QTimer::timeout, this, &RunDetails::storeEdits);
    connect(m_name, &QLineEdit::textEdited, &m_pause, qOverload<>(&QTimer::start));
    connect(m_name, &QLineEdit::returnPressed, this, &RunDetails::storeEdits);
    connect(m_note, &QPlainTextEdit::textChanged, &m_pause, qOverload<>(&QTimer::start));
    m_name->installEventFilter(this);
    m_note->installEventFilter(this);
    connect(&flow, &RunFlow::inspected, this,
            [this](const RunComparison& comparison, const QStringList& commands) {
                m_settings->setTable(comparison.settings);
                m_results->setTable(comparison.results);
                m_commands = commands.join('\n');
                m_command->setPlainText(m_commands);
            });
    for (const TablePanel* panel : {m_settings, m_results}) {
        connect(panel, &TablePanel::exportRequested, this, &RunDetails::exportRequested);
    }
    showRuns({});
}

void RunDetails::showRuns(const std::vector<RunRecord>& runs) {
    std::vector<RunId> ids(runs.size());
    std::ranges::transform(runs, ids.begin(), &RunRecord::id);
    const bool alone = runs.size() == 1;
    // The list is read again after every edit, and must not put back what was typed before.
    if (ids != m_shown || ids.empty()) {
        storeEdits();
        m_shown = ids;
        m_name->setText(alone ? qt(runs.front().name) : QString());
        m_note->setPlainText(alone ? qt(runs.front().note) : QString());
        m_note->document()->setModified(false);
        m_commands.clear();
        m_command->clear();
        m_settings->setTable({tr("Settings").toStdString()});
        m_results->setTable({tr("Results").toStdString()});
    }
    // Several runs need the room.
    widget(0)->setVisible(runs.size() <= 1);
    m_name->setEnabled(alone);
    m_note->setEnabled(alone);
    m_name->setReadOnly(m_selection.readOnly());
    m_note->setReadOnly(m_selection.readOnly());
    m_flow.inspect(ids);
}

void RunDetails::editName() {
    m_name->setFocus(Qt::ShortcutFocusReason);
    m_name->selectAll();
}

void RunDetails::storeEdits() {
    if (m_shown.size() == 1 && m_name->isModified()) {
        m_name->setModified(false);
        m_flow.rename(m_shown.front(), m_name->text().toStdString());
    }
    if (m_shown.size() == 1 && m_note->document()->isModified()) {
        m_note->document()->setModified(false);
        m_flow.annotate(m_shown.front(), m_note->toPlainText().toStdString());
    }
}

bool RunDetails::eventFilter(QObject* watched, QEvent* event) {
    // A menu or a shortcut may lead to another session, where it would be too late.
    if (event->type() == QEvent::FocusOut ||
        (event->type() == QEvent::ShortcutOverride &&
         static_cast<QKeyEvent*>(event)->modifiers().testFlag(Qt::ControlModifier))) {
        storeEdits();
    }
    return QSplitter::eventFilter(watched, event);
}

void RunDetails::hideEvent(QHideEvent* event) {
    storeEdits();
    QSplitter::hideEvent(event);
}

} // namespace headway
