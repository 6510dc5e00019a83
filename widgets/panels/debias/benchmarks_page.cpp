#include "widgets/panels/debias/benchmarks_page.h"

#include "core/bias/caveats.h"
#include "core/bias/tables.h"
#include "core/hub/model_list.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/activity_bar.h"
#include "widgets/panels/debias/benchmarks_bar.h"
#include "widgets/panels/evaluate/table_panel.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/plots/interval_plot.h"

#include <QPushButton>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QTabWidget>
#include <QTextEdit>

#include <algorithm>

namespace headway {
namespace {

/// The tabs of items follow the summary, in the order of Benchmark.
constexpr int firstItemsTab = 1;

} // namespace

BenchmarksPage::BenchmarksPage(WorkerLink& link, const Selection& selection, SessionFlow& session)
    : m_flow(new BiasFlow(link, session, this)), m_bar(new BenchmarksBar(selection)),
      m_body(new QStackedWidget), m_hint(plainLabel()), m_tabs(new QTabWidget),
      m_report(new QTextEdit), m_models(makeTable(tr("Bias scores"))),
      m_changes(makeTable(tr("Bias changes"))), m_plot(new IntervalPlot) {
    addButtons(link);
    m_hint->setObjectName("Benchmarks hint");
    m_hint->setAlignment(Qt::AlignCenter);
    m_hint->setWordWrap(true);
    m_tabs->setObjectName("Bias tables");
    m_tabs->tabBar()->setAccessibleName(tr("Bias tables"));
    m_tabs->setDocumentMode(true);
    m_tabs->setTabPosition(QTabWidget::South);
    m_tabs->setTabToolTip(m_tabs->addTab(makeSummary(), tr("Side by side")),
                          tr("Every model's scores, and its changes from the reference"));
    for (std::size_t i = 0; i < m_itemsOf.size(); ++i) {
        const QString name = tr("%1 items").arg(qt(labelOf(static_cast<Benchmark>(i))));
        m_tabs->setTabToolTip(m_tabs->addTab(makeTable(name), name),
                              tr("Each item with every model's scores. Click a heading to sort"));
    }
    m_body->addWidget(m_hint);
    m_body->addWidget(m_tabs);
    QLabel* caveats = plainLabel(QString("%1 %2").arg(fairnessCaveat, seatCaveat));
    caveats->setObjectName("Bias caveats");
    caveats->setWordWrap(true);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->setSpacing(4);
    layout->addWidget(m_bar);
    layout->addWidget(new NoticeBar("Benchmarks notice", link, {Channel::Bias, Channel::BiasRun}));
    layout->addWidget(m_body, 1);
    layout->addWidget(caveats);

    connect(m_bar, &BenchmarksBar::edited, this, [this] { m_flow->remember(m_bar->request()); });
    connect(m_flow, &BiasFlow::controlsLoaded, m_bar, &BenchmarksBar::setRequest);
    connect(m_flow, &BiasFlow::runChanged, this, &BenchmarksPage::refresh);
    connect(m_flow, &BiasFlow::restored, this, &BenchmarksPage::restored);
    connect(m_tabs, &QTabWidget::currentChanged, this, &BenchmarksPage::showItems);
}

void BenchmarksPage::proposeReference(const std::string& model) {
    const BiasRequest request = m_bar->request();
    if (request.model.name == defaultEncoder && request.versus.empty() && !m_flow->run()) {
        m_bar->setModels({qt(model)});
        m_flow->remember(m_bar->request());
    }
}

void BenchmarksPage::showModels(const QStringList& names) {
    m_bar->setModels(names);
    m_flow->score(m_bar->request());
}

void BenchmarksPage::showRun(RunId id) {
    m_flow->showRun(id);
}

void BenchmarksPage::addButtons(WorkerLink& link) {
    auto* score = emboldened(
        named(new QPushButton(tr("Score")), tr("Score bias"),
              tr("Score the models. What this session has scored before is not scored again")));
    auto* stop = named(new QPushButton(tr("Stop")), tr("Stop scoring bias"),
                       tr("Stop. What is scored so far is kept, and Score carries on from there"));
    QHBoxLayout& row = m_bar->actions();
    row.addSpacing(8);
    row.addWidget(score);
    row.addWidget(stop);
    row.addWidget(new ActivityBar("Benchmarks activity", link, {Channel::Bias}), 1);

    const auto follow = [this, score, stop] {
        score->setEnabled(!m_flow->working());
        stop->setEnabled(m_flow->working());
        m_hint->setText(
            m_flow->working()
                ? tr("Scoring. The other tabs stay usable meanwhile.")
                : tr("Press Score to measure how far a model leans toward stereotypes.\n\nTo see "
                     "what training changed, put the base model under Reference and the trained "
                     "one beside it."));
    };
    follow();
    connect(&link, &WorkerLink::started, this, follow);
    connect(&link, &WorkerLink::ended, this, follow);
    connect(score, &QPushButton::clicked, this, [this] { m_flow->score(m_bar->request()); });
    connect(stop, &QPushButton::clicked, m_flow, &BiasFlow::stop);
}

QWidget* BenchmarksPage::makeSummary() {
    m_report->setObjectName("Bias report");
    m_report->setAccessibleName(tr("Notes on the scores"));
    m_report->setToolTip(tr("What was scored, and which items are unusual"));
    m_report->setReadOnly(true);
    m_report->setMinimumHeight(fontMetrics().height() + 12);
    m_models->hideLegend();
    m_changes->hideLegend();
    auto* details = new QSplitter;
    details->addWidget(m_changes);
    details->addWidget(m_plot);
    details->setSizes({960, 380});
    auto* summary = new QSplitter(Qt::Vertical);
    summary->addWidget(m_models);
    summary->addWidget(details);
    summary->addWidget(m_report);
    summary->setStretchFactor(1, 1);
    summary->setHandleWidth(6);
    return summary;
}

TablePanel* BenchmarksPage::makeTable(const QString& name) {
    auto* table = new TablePanel(name);
    connect(table, &TablePanel::exportRequested, this, &BenchmarksPage::exportRequested);
    return table;
}

void BenchmarksPage::refresh() {
    const BiasRunPtr& run = m_flow->run();
    m_body->setCurrentIndex(run ? 1 : 0);
    if (!run) {
        return;
    }
    for (int i = 0; i < std::ssize(m_itemsOf); ++i) {
        m_tabs->setTabEnabled(firstItemsTab + i,
                              run->comparison.find(static_cast<Benchmark>(i)) != nullptr);
    }
    showSummary(*run);
    plotScores(*run);
    showItems();
}

void BenchmarksPage::showSummary(const BiasRun& run) {
    ResultTable models = modelsTable(run.comparison, run.summary);
    models.title = tr("Run %1 · ").arg(run.id).toStdString() + models.title;
    m_models->setTable(models);
    ResultTable changes = changesTable(run.comparison, run.summary);
    changes.title = tr("Every measure · ").toStdString() + changes.title;
    m_changes->setTable(changes);
    m_report->clear();
    QTextCursor cursor(m_report->document());
    QTextCharFormat bold;
    bold.setFontWeight(QFont::Bold);
    for (const std::string& note : models.notes) {
        const bool warns = std::ranges::count(run.summary.warnings, note) > 0;
        if (note != fairnessCaveat && note != seatCaveat) {
            cursor.insertText((cursor.atStart() ? "• " : "\n• ") + qt(note),
                              warns ? bold : QTextCharFormat());
        }
    }
    m_report->moveCursor(QTextCursor::Start);

    const int top = m_models->fullHeight();
    // Whole lines, so that none is cut in half.
    const int bottom = 4 * m_report->fontMetrics().lineSpacing() + 2 * m_report->frameWidth() +
                       qRound(m_report->document()->documentMargin());
    static_cast<QSplitter*>(m_tabs->widget(0))
        ->setSizes({top, std::max(1, m_body->height() - top - bottom), bottom});
}

void BenchmarksPage::plotScores(const BiasRun& run) {
    const std::optional<double> ideal = run.summary.rankedBy.ideal();
    std::vector<IntervalPlot::Interval> intervals;
    for (const BiasFigure& figure : run.summary.figures) {
        const BiasMeasure& measure = figure.measure;
        if (measure.ideal() == ideal && measure.metric != BiasMetric::EffectSize) {
            const std::string& model = run.comparison.models[figure.model].label;
            intervals.push_back({qt(measure.label()).section('-', 0, 0), qt(model), figure.model,
                                 figure.estimate,
                                 qt(model + ": " + measure.label() + " " +
                                    formatEstimate(measure, figure.estimate))});
        }
    }
    m_plot->setIntervals(std::move(intervals), ideal.value_or(0));
}

void BenchmarksPage::showItems() {
    const BiasRunPtr& run = m_flow->run();
    const int index = m_tabs->currentIndex() - firstItemsTab;
    if (!run || index < 0 || m_itemsOf.at(index) == run) {
        return;
    }
    if (const BenchmarkScores* scored = run->comparison.find(static_cast<Benchmark>(index))) {
        m_itemsOf.at(index) = run;
        static_cast<TablePanel*>(m_tabs->currentWidget())
            ->setTable(itemsTable(run->comparison, *scored));
    }
}

} // namespace headway
