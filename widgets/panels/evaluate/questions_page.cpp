#include "widgets/panels/evaluate/questions_page.h"

#include "core/eval/tables.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/evaluate/question_review.h"
#include "widgets/panels/evaluate/table_panel.h"

#include <QComboBox>

namespace headway {

QuestionsPage::QuestionsPage(Selection& selection, EvaluationFlow& flow)
    : QSplitter(Qt::Vertical), m_selection(selection), m_table(new TablePanel(tr("Questions"))),
      m_method(named(new QComboBox, tr("Method"),
                     tr("The method whose answers stand beside the baseline's"))),
      m_review(new QuestionReview(flow)) {
    auto* hint = plainLabel(tr("Click a question to steer it; click beside it to review."));
    hint->setForegroundRole(QPalette::PlaceholderText);
    m_method->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_table->controls().addWidget(hint);
    addLabelled(m_table->controls(), tr("Method"), m_method);
    addWidget(m_table);
    addWidget(m_review);
    setChildrenCollapsible(false);
    setHandleWidth(6);
    // Proportions: the sum exceeds any screen.
    setSizes({6500, 3500});

    ResultTableView& table = m_table->view();
    connect(&table, &ResultTableView::currentRowChanged, this, &QuestionsPage::reviewCurrent);
    connect(&table, &ResultTableView::rowOpened, this, [this](std::size_t row) {
        if (m_selection.probes()) {
            emit questionOpened(m_run->evaluation.questions.at(row).text);
        }
    });
    connect(m_method, &QComboBox::activated, this, [this] {
        const auto method = static_cast<Method>(m_method->currentData().toInt());
        m_selection.edit([=](ViewState& view) { view.method = method; });
    });
    connect(&selection, &Selection::loaded, this, [&, hint] {
        hint->setVisible(selection.probes() != nullptr);
        table.setLinks(selection.probes() ? "Question" : "",
                       tr("Click, or press Enter, to ask it in the Heads tab."));
    });
    connect(&selection, &Selection::changed, this, &QuestionsPage::refresh);
}

void QuestionsPage::refresh() {
    const EvaluationRunPtr& run = m_selection.evaluation();
    if (!run || (run == m_run && m_selection.method() == m_shownMethod)) {
        return;
    }
    m_run = run;
    m_shownMethod = m_selection.method();
    m_method->clear();
    for (const MethodResult& result : run->evaluation.methods) {
        m_method->addItem(qt(labelOf(result.method)), static_cast<int>(result.method));
    }
    m_method->setCurrentIndex(m_method->findData(static_cast<int>(m_shownMethod)));

    ResultTableView& table = m_table->view();
    const std::size_t row = table.currentRow().value_or(0);
    m_table->setTable(questionsTable(run->evaluation, m_shownMethod));
    table.setCurrentRow(row < run->evaluation.questions.size() ? row : 0);
    reviewCurrent();
}

void QuestionsPage::reviewCurrent() {
    const std::optional<std::size_t> row = m_table->view().currentRow();
    m_review->setVisible(row.has_value());
    if (row) {
        m_review->review(m_run->evaluation, m_shownMethod, *row);
    }
}

} // namespace headway
