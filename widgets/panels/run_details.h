#pragma once

#include "widgets/run_flow.h"

#include <QSplitter>
#include <QTimer>

class QLineEdit;
class QPlainTextEdit;

namespace headway {

class TablePanel;

/// One run's name, note, command line, settings and results; or those of several, side by side.
class RunDetails : public QSplitter {
    Q_OBJECT
public:
    RunDetails(RunFlow& flow, const Selection& selection);

    void showRuns(const std::vector<RunRecord>& runs);
    /// A line for each run on show; empty until they are read.
    const QString& commands() const { return m_commands; }
    void editName();
    /// Stores what has been typed since the last pause.
    void storeEdits();

signals:
    void exportRequested(const headway::ResultTable& table, const QString& name);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    RunFlow& m_flow;
    const Selection& m_selection;
    QLineEdit* m_name;
    QPlainTextEdit* m_note;
    QPlainTextEdit* m_command;
    TablePanel* m_settings;
    TablePanel* m_results;
    std::vector<RunId> m_shown;
    /// As they were given: the box would turn a no-break space into a plain one.
    QString m_commands;
    QTimer m_pause;
};

} // namespace headway
