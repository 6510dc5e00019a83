#include "app/gui/main_window.h"

#include "app/gui/edit_menu.h"
#include "app/gui/file_drop.h"
#include "app/gui/file_menu.h"
#include "app/gui/help_menu.h"
#include "app/gui/recent_sessions.h"
#include "app/gui/session_status.h"
#include "app/gui/stop_question.h"
#include "app/gui/theme.h"
#include "widgets/controls/typing_guard.h"
#include "widgets/machine_settings.h"
#include "widgets/panels/debias/debias_view.h"
#include "widgets/panels/embeddings/embeddings_view.h"
#include "widgets/panels/evaluate/evaluate_view.h"
#include "widgets/panels/heads_view.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/panels/probe_bar.h"
#include "widgets/panels/runs_view.h"
#include "widgets/panels/welcome_panel.h"
#include "widgets/qt_text.h"
#include "widgets/run_flow.h"

#include <QCloseEvent>
#include <QMenuBar>
#include <QScreen>
#include <QStackedWidget>
#include <QStatusBar>
#include <QStyle>
#include <QTabBar>
#include <QTabWidget>
#include <QVBoxLayout>

namespace headway {
namespace {

constexpr int headsTab = 0;
constexpr int evaluateTab = 1;
constexpr int embeddingsTab = 2;
constexpr int debiasTab = 3;
constexpr int runsTab = 4;

} // namespace

MainWindow::MainWindow()
    : m_probeBar(new ProbeBar(m_link, m_selection)),
      m_notice(new NoticeBar(
          "Notice", m_link,
          {Channel::Session, Channel::SaveAs, Channel::Export, Channel::Probe, Channel::Show})),
      m_heads(new HeadsView(m_link, m_selection, m_answers)),
      m_embeddings(new EmbeddingsView(m_link, m_session)), m_tabs(new QTabWidget),
      m_file(new FileMenu(m_selection, m_session,
                          {[this] { return mayStopWork(); }, [this] { return m_heads->scatter(); },
                           m_embeddings, &m_link},
                          this)) {
    applyMemoryBudget();
    guardTyping(*this);
    auto* runs = new RunsView(m_link, m_selection);
    m_tabs->setObjectName("Views");
    m_tabs->tabBar()->setAccessibleName(tr("Views"));
    m_tabs->setDocumentMode(true);
    m_tabs->addTab(makeHeadsTab(), tr("Heads"));
    m_tabs->addTab(makeEvaluateTab(), tr("Evaluate"));
    m_tabs->addTab(makeEmbeddingsTab(), tr("Embeddings"));
    m_tabs->addTab(makeDebiasTab(), tr("Debias"));
    m_tabs->addTab(runs, tr("Runs"));
    m_tabs->setTabToolTip(headsTab, tr("Look at the heads, and steer them (Ctrl+1)"));
    m_tabs->setTabToolTip(evaluateTab, tr("Measure whether steering really helps (Ctrl+2)"));
    m_tabs->setTabToolTip(embeddingsTab, tr("See which words lean toward a gender (Ctrl+3)"));
    m_tabs->setTabToolTip(debiasTab, tr("Measure gender bias, and train it down (Ctrl+4)"));
    m_tabs->setTabToolTip(runsTab, tr("Everything that this session has recorded (Ctrl+5)"));

    setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins(8, 6, 8, 0);
    layout->setSpacing(4);
    layout->addWidget(m_probeBar);
    layout->addWidget(m_notice);
    layout->addWidget(m_tabs, 1);
    addMenus();
    addStatusBar();

    connect(m_probeBar, &ProbeBar::probeRequested, &m_session, &SessionFlow::probe);
    connect(runs, &RunsView::chosen, this, &MainWindow::showRun);
    connect(runs, &RunsView::listed, m_file, &FileMenu::setRuns);
    connect(runs, &RunsView::exportRequested, m_file, &FileMenu::exportTable);
    connect(runs, &RunsView::done, this,
            [this](const QString& what) { statusBar()->showMessage(what, 10000); });
    connect(runs, &RunsView::deletionAgreed, this, [this, runs](const std::vector<RunId>& ids) {
        if (mayStopWork()) {
            runs->flow().remove(ids, m_session);
        }
    });
    auto* drop = new FileDrop(this);
    connect(drop, &FileDrop::sessionDropped, this, [this](const Path& file) {
        if (mayStopWork()) {
            open(file);
        }
    });
    connect(drop, &FileDrop::modelDropped, m_probeBar, &ProbeBar::setModel);
    connect(drop, &FileDrop::dataDropped, m_probeBar, &ProbeBar::importData);
    connect(drop, &FileDrop::refused, m_notice, &NoticeBar::showFailure);
    // These are asked for too often to clear the notice, but their failures belong there.
    connect(&m_link, &WorkerLink::failed, this, [this](Channel channel, const Failure& failure) {
        if (channel == Channel::Scatter || channel == Channel::Runs || channel == Channel::Models ||
            channel == Channel::Presets) {
            m_notice->showFailure(failure);
        }
    });
    m_selection.load({});
    // The window manager's frame is not known until the window shows.
    const QSize frame(0, style()->pixelMetric(QStyle::PM_TitleBarHeight) + 8);
    resize(QSize(1440, 880).boundedTo(screen()->availableSize() - frame));
}

MainWindow::~MainWindow() {
    // The panels refer to the members, which would otherwise go first.
    delete takeCentralWidget();
}

QWidget* MainWindow::makeHeadsTab() {
    auto* welcome = new WelcomePanel;
    auto* pages = new QStackedWidget;
    pages->setContentsMargins(0, 4, 0, 0);
    pages->addWidget(welcome);
    pages->addWidget(m_heads);

    const auto showProbing = [this, welcome] { welcome->setProbing(m_link.busy(Channel::Probe)); };
    connect(&m_link, &WorkerLink::started, welcome, showProbing);
    connect(&m_link, &WorkerLink::ended, welcome, showProbing);
    connect(m_probeBar, &ProbeBar::planChanged, welcome,
            [this, welcome] { welcome->setPlan(m_probeBar->plan()); });
    connect(m_heads, &HeadsView::figureRequested, m_file, &FileMenu::exportFigure);
    connect(welcome, &WelcomePanel::dataRequested, m_probeBar, &ProbeBar::chooseDataFiles);
    connect(welcome, &WelcomePanel::probeRequested, m_probeBar, &ProbeBar::start);
    connect(welcome, &WelcomePanel::exampleRequested, this, [this] {
        if (mayStopWork()) {
            m_session.openExample();
        }
    });
    connect(welcome, &WelcomePanel::sessionRequested, this, [this](const QString& file) {
        if (mayStopWork()) {
            open(file.toStdString());
        }
    });
    connect(&m_selection, &Selection::loaded, this, [this, pages, welcome] {
        welcome->setLastSession(recentSessions().value(0));
        pages->setCurrentIndex(m_selection.probes() ? 1 : 0);
        if (m_tabs->currentIndex() == headsTab) {
            pages->currentWidget()->setFocus();
        }
    });
    return pages;
}

QWidget* MainWindow::makeEvaluateTab() {
    auto* view = new EvaluateView(m_link, m_selection, m_evaluations);
    connect(view, &EvaluateView::exportRequested, m_file, &FileMenu::exportTable);
    connect(view, &EvaluateView::questionOpened, this, [this](const std::string& question) {
        m_selection.edit([&](ViewState& state) {
            state.prompt = question;
            state.history.clear();
        });
        m_tabs->setCurrentIndex(headsTab);
        m_answers.ask();
    });
    connect(&m_selection, &Selection::loaded, this, [this] {
        if (m_tabs->currentIndex() != runsTab && m_selection.evaluation() &&
            !m_selection.probes()) {
            m_tabs->setCurrentIndex(evaluateTab);
        }
    });
    // The user may be in another tab by then.
    connect(&m_link, &WorkerLink::failed, this, [this](Channel channel) {
        if (channel == Channel::Evaluate && m_tabs->currentIndex() != evaluateTab) {
            statusBar()->showMessage(tr("The evaluation failed. The Evaluate tab says why."),
                                     20000);
        }
    });
    return view;
}

QWidget* MainWindow::makeEmbeddingsTab() {
    connect(&m_embeddings->flow(), &EmbeddingFlow::restored, this, [this] {
        if (m_tabs->currentIndex() <= evaluateTab && !m_selection.probes() &&
            !m_selection.evaluation()) {
            m_tabs->setCurrentIndex(embeddingsTab);
        }
    });
    connect(m_file, &FileMenu::embeddingsExampleOpened, this,
            [this] { m_tabs->setCurrentIndex(embeddingsTab); });
    return m_embeddings;
}

QWidget* MainWindow::makeDebiasTab() {
    auto* view = new DebiasView(m_link, m_selection, m_session);
    const auto announce = [this](const QString& what) { statusBar()->showMessage(what, 20000); };
    connect(view, &DebiasView::done, this, announce);
    connect(view, &DebiasView::exportRequested, m_file, &FileMenu::exportTable);
    connect(view, &DebiasView::figureRequested, m_file, &FileMenu::exportFigure);
    connect(view, &DebiasView::embeddingsRequested, this, [this](const QStringList& models) {
        m_tabs->setCurrentIndex(embeddingsTab);
        m_embeddings->showModels(models);
    });
    connect(view, &DebiasView::restored, this, [this] {
        if (m_tabs->currentIndex() <= evaluateTab && !m_selection.probes() &&
            !m_selection.evaluation()) {
            m_tabs->setCurrentIndex(debiasTab);
        }
    });
    connect(&m_link, &WorkerLink::failed, this, [this, announce](Channel channel) {
        if ((channel == Channel::Train || channel == Channel::Downstream) &&
            m_tabs->currentIndex() != debiasTab) {
            announce(tr("The training failed. The Debias tab says why."));
        } else if (channel == Channel::Baseline && m_tabs->currentIndex() != debiasTab) {
            announce(tr("The baseline failed. The Debias tab says why."));
        } else if (channel == Channel::Audit && m_tabs->currentIndex() != debiasTab) {
            announce(tr("The audit failed. The Debias tab says why."));
        }
    });
    connect(&m_link, &WorkerLink::started, this, [this, announce](Channel channel) {
        if (m_link.busy(Channel::Train) &&
            (channel == Channel::Probe || channel == Channel::Evaluate ||
             channel == Channel::Bias || channel == Channel::Baseline)) {
            announce(tr("This starts when the training has ended, or is paused."));
        }
    });
    return view;
}

void MainWindow::showRun(RunKind kind, RunId id) {
    if (kind == RunKind::Embed) {
        m_embeddings->flow().showRun(id);
        m_tabs->setCurrentIndex(embeddingsTab);
    } else if (static_cast<DebiasView*>(m_tabs->widget(debiasTab))->showRun(kind, id)) {
        m_tabs->setCurrentIndex(debiasTab);
    } else {
        m_session.showRun(id);
        const bool inHeads = kind == RunKind::Probe || kind == RunKind::Generate ||
                             kind == RunKind::Map || kind == RunKind::Vector;
        m_tabs->setCurrentIndex(inHeads ? headsTab : evaluateTab);
    }
}

void MainWindow::addMenus() {
    menuBar()->addMenu(m_file);
    connect(m_file, &FileMenu::failed, m_notice, &NoticeBar::showFailure);
    const auto announce = [this](const QString& what) { statusBar()->showMessage(what, 6000); };
    connect(m_file, &FileMenu::done, this, announce);
    connect(&m_evaluations, &EvaluationFlow::done, this, announce);
    connect(&m_session, &SessionFlow::done, this, announce);
    auto* edit = new EditMenu(m_link, m_selection, this);
    menuBar()->addMenu(edit);
    connect(edit, &EditMenu::done, this, announce);

    const auto add = [this](QMenu* menu, const QString& text, const QString& keys,
                            const std::function<void()>& act) {
        QAction* action = menu->addAction(text);
        action->setShortcut(keys);
        connect(action, &QAction::triggered, this, act);
    };
    QMenu* run = menuBar()->addMenu(tr("&Run"));
    add(run, tr("&Probe"), "Ctrl+R", [this] { m_probeBar->start(); });
    add(run, tr("Use Your &Own Data…"), "Ctrl+I", [this] { m_probeBar->chooseDataFiles(); });
    add(run, tr("&Answer the Prompt"), "Ctrl+Return", [this] { m_answers.ask(); });
    add(run, tr("&Stop Answering"), "Esc", [this] { m_answers.stop(); });
    run->addSeparator();
    const auto evaluate = [this](std::optional<EvaluationTask> task) {
        return [this, task] {
            m_tabs->setCurrentIndex(evaluateTab);
            task ? m_evaluations.evaluate(*task) : m_evaluations.sweep();
        };
    };
    add(run, tr("S&core"), "F5", evaluate(EvaluationTask::Questions));
    add(run, tr("Measure &Drift"), "F6", evaluate(EvaluationTask::Drift));
    add(run, tr("S&weep"), "F7", evaluate(std::nullopt));
    add(run, tr("Compare &Methods"), "F8", evaluate(EvaluationTask::Compare));
    run->addSeparator();
    add(run, tr("Se&ttings…"), "Ctrl+,", [this] { m_probeBar->openSettings(); });

    QMenu* view = menuBar()->addMenu(tr("&View"));
    add(view, tr("&Heads"), "Ctrl+1", [this] { m_tabs->setCurrentIndex(headsTab); });
    add(view, tr("&Evaluate"), "Ctrl+2", [this] { m_tabs->setCurrentIndex(evaluateTab); });
    add(view, tr("E&mbeddings"), "Ctrl+3", [this] { m_tabs->setCurrentIndex(embeddingsTab); });
    add(view, tr("&Debias"), "Ctrl+4", [this] { m_tabs->setCurrentIndex(debiasTab); });
    add(view, tr("&Runs"), "Ctrl+5", [this] { m_tabs->setCurrentIndex(runsTab); });
    add(view, tr("Go to the &Prompt"), "Ctrl+L", [this] {
        m_tabs->setCurrentIndex(headsTab);
        m_heads->setFocus(Qt::ShortcutFocusReason);
    });
    view->addSeparator();
    addThemeMenu(*view);

    menuBar()->addMenu(makeHelpMenu(this));
}

void MainWindow::addStatusBar() {
    showSessionStatus(*this, m_selection);
}

bool MainWindow::mayStopWork() {
    return agreesToStopWork(this, m_link);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(mayStopWork());
}

} // namespace headway
