#pragma once

#include "sessions/figures/content.h"
#include "widgets/training_flow.h"

#include <QWidget>

class QStackedWidget;
class QTabBar;

namespace headway {

class AuditFlow;
class BaselinesPage;
class BenchmarksPage;
class Selection;
class TrainPage;
class TuningPage;

/// The Debias tab: the pairs and their swaps, the training, and the bias benchmarks.
class DebiasView : public QWidget {
    Q_OBJECT
public:
    DebiasView(WorkerLink& link, const Selection& selection, SessionFlow& session);

    TrainingFlow& flow() const { return *m_flow; }
    /// Turns to the run's page. False if runs of that kind belong to another tab.
    bool showRun(RunKind kind, RunId id);
    void showTraining(RunId id);
    void showBenchmarks(RunId id);

signals:
    /// A session that was just opened has something to show here.
    void restored();
    /// The base model, then the trained one.
    void embeddingsRequested(const QStringList& models);
    void exportRequested(const headway::ResultTable& table, const QString& name);
    void figureRequested(const headway::FigureContent& figure);
    void done(const QString& what);

private:
    void addPage(const QString& name, const QString& tooltip, QWidget* page);
    void addBaselinesPage();
    void compare(const QStringList& models);
    void addTuningPage();
    void addAuditPages(WorkerLink& link);
    /// The pages that are unused, and still name the default encoder, take this model.
    void proposeBase(const ModelChoice& base);
    void turnTo(QWidget* page);
    /// Of a session that was just opened, the page with the newest run is shown.
    void offerRestored(QWidget* page, RunId id);

    TrainingFlow* m_flow;
    QTabBar* m_tabs;
    QStackedWidget* m_pages;
    TrainPage* m_train;
    BaselinesPage* m_baselines;
    BenchmarksPage* m_benchmarks;
    TuningPage* m_tuning;
    AuditFlow* m_audits;
    RunId m_newestRestored = 0;
};

} // namespace headway
