#pragma once

#include "widgets/answer_flow.h"
#include "widgets/evaluation_flow.h"
#include "widgets/session_flow.h"

#include <QMainWindow>

class QTabWidget;

namespace headway {

class EmbeddingsView;
class FileMenu;
class HeadsView;
class NoticeBar;
class ProbeBar;

/// Wires the panels to the shared selection and the worker. It holds no state of its own.
class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    MainWindow();
    ~MainWindow() override;

    void open(const Path& session) { m_session.open(session); }
    const Selection& selection() const { return m_selection; }
    const WorkerLink& link() const { return m_link; }

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    QWidget* makeHeadsTab();
    QWidget* makeEvaluateTab();
    QWidget* makeEmbeddingsTab();
    QWidget* makeDebiasTab();
    void showRun(RunKind kind, RunId id);
    void addMenus();
    void addStatusBar();
    bool mayStopWork();

    // The link's destructor ends the worker, so it must outlive the flows, which write as they end.
    Selection m_selection;
    WorkerLink m_link;
    SessionFlow m_session{m_link, m_selection};
    AnswerFlow m_answers{m_link, m_selection};
    EvaluationFlow m_evaluations{m_link, m_selection};

    ProbeBar* m_probeBar;
    NoticeBar* m_notice;
    HeadsView* m_heads;
    EmbeddingsView* m_embeddings;
    QTabWidget* m_tabs;
    FileMenu* m_file;
};

} // namespace headway
