#include "widgets/panels/evaluate/scores_page.h"

#include "core/eval/tables.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/evaluate/table_panel.h"

#include <QComboBox>
#include <QTabBar>
#include <QTabWidget>
#include <QTextEdit>

namespace headway {

ScoresPage::ScoresPage(Selection& selection)
    : QSplitter(Qt::Vertical), m_selection(selection), m_report(new QTextEdit),
      m_methods(new TablePanel(tr("Methods"))), m_differences(new TablePanel(tr("Differences"))),
      m_categories(new TablePanel(tr("Categories"))),
      m_metric(named(new QComboBox, tr("Category metric"),
                     tr("The score that is broken down by category"))),
      m_details(new QTabWidget) {
    m_report->setObjectName("Report");
    m_report->setAccessibleName(tr("Verdict and notes"));
    m_report->setToolTip(tr("Whether steering helped, and what to bear in mind"));
    m_report->setReadOnly(true);
    m_report->setMinimumHeight(fontMetrics().height() + 12);
    m_metric->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_categories->controls().addWidget(m_metric);
    m_methods->hideLegend();
    m_details->setObjectName("Details");
    m_details->tabBar()->setAccessibleName(tr("Details of the method"));
    m_details->setDocumentMode(true);
    m_details->setTabPosition(QTabWidget::South);
    m_details->addTab(m_differences, tr("Differences"));
    m_details->addTab(m_categories, tr("By category"));
    m_details->setTabToolTip(0, tr("The chosen method's every metric, with its intervals"));
    m_details->setTabToolTip(1, tr("One of its metrics for each category of questions"));
    addWidget(m_report);
    addWidget(m_methods);
    addWidget(m_details);
    setHandleWidth(6);

    ResultTableView& methods = m_methods->view();
    connect(&methods, &ResultTableView::currentRowChanged, this, [&] {
        const auto row = methods.currentRow();
        const EvaluationRunPtr& run = selection.evaluation();
        if (row && run && run->evaluation.methods.at(*row).method != selection.method()) {
            selection.edit(
                [&](ViewState& view) { view.method = run->evaluation.methods.at(*row).method; });
        }
    });
    connect(&methods, &ResultTableView::rowOpened, this, [&selection] {
        selection.edit([](ViewState& view) { view.page = EvaluatePage::Review; });
    });
    connect(m_metric, &QComboBox::activated, this, [this] {
        const auto metric = static_cast<Metric>(m_metric->currentData().toInt());
        m_selection.edit([=](ViewState& view) { view.categoryMetric = metric; });
    });
    connect(&selection, &Selection::changed, this, &ScoresPage::refresh);
}

void ScoresPage::refresh() {
    const EvaluationRunPtr run = m_selection.evaluation();
    if (!run) {
        return;
    }
    const Method method = m_selection.method();
    const std::tuple wanted{run, method, m_selection.view().categoryMetric};
    if (wanted == m_shown) {
        return;
    }
    const bool anotherRun = run != std::get<EvaluationRunPtr>(m_shown);
    m_shown = wanted;
    ResultTableView& methods = m_methods->view();
    const QSignalBlocker quiet(methods);
    if (anotherRun) {
        showRun(*run);
    }
    methods.setCurrentRow(
        static_cast<std::size_t>(run->evaluation.find(method) - run->evaluation.methods.data()));
    showMethod(*run, method, std::get<Metric>(wanted));
}

void ScoresPage::showRun(const EvaluationRun& run) {
    m_report->clear();
    QTextCursor cursor(m_report->document());
    QTextCharFormat bold;
    bold.setFontWeight(QFont::Bold);
    cursor.insertText(qt(run.summary.verdict), bold);
    for (const std::string& note : run.summary.notes) {
        cursor.insertText("\n• " + qt(note), QTextCharFormat());
    }
    m_report->moveCursor(QTextCursor::Start);
    m_methods->setTable(methodsTable(run.evaluation, run.summary));
    shareHeight();
}

void ScoresPage::showMethod(const EvaluationRun& run, Method method, Metric wanted) {
    m_differences->setTable(differencesTable(run.evaluation, run.summary, method));
    m_metric->clear();
    for (const Metric metric : allMetrics()) {
        if (!isDrift(metric) && run.summary.find(method, metric) != nullptr) {
            m_metric->addItem(qt(labelOf(metric)), static_cast<int>(metric));
        }
    }
    m_metric->setCurrentIndex(std::max(0, m_metric->findData(static_cast<int>(wanted))));
    const ResultTable categories =
        m_metric->count() == 0
            ? ResultTable()
            : categoriesTable(run.evaluation, method,
                              static_cast<Metric>(m_metric->currentData().toInt()));
    m_categories->setTable(categories);
    m_details->setTabEnabled(1, !categories.rows.empty());
}

void ScoresPage::shareHeight() {
    const std::unique_ptr<QTextDocument> text(m_report->document()->clone());
    text->setTextWidth(width() - 30);
    const int room = height() - 2 * handleWidth();
    const int report = std::min(qRound(text->size().height()) + 4, room / 5);
    const int leastDetails = 12 * fontMetrics().height();
    const int methods = std::clamp(room - report - leastDetails, 1, m_methods->fullHeight());
    setSizes({report, methods, room - report - methods});
}

void ScoresPage::resizeEvent(QResizeEvent* event) {
    QSplitter::resizeEvent(event);
    shareHeight();
}

} // namespace headway
