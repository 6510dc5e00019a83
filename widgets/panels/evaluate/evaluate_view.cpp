#include "widgets/panels/evaluate/evaluate_view.h"

#include "core/base/format.h"
#include "core/eval/tables.h"
#include "widgets/controls/elided_label.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/activity_bar.h"
#include "widgets/panels/evaluate/action_bar.h"
#include "widgets/panels/evaluate/questions_page.h"
#include "widgets/panels/evaluate/scores_page.h"
#include "widgets/panels/evaluate/setup_bar.h"
#include "widgets/panels/evaluate/sweep_page.h"
#include "widgets/panels/evaluate/table_panel.h"
#include "widgets/panels/notice_bar.h"

#include <QPushButton>
#include <QStackedWidget>
#include <QTabBar>

namespace headway {
namespace {

bool showsEvaluation(const Selection& selection) {
    const EvaluatePage page = selection.view().page;
    return selection.evaluation() && (page == EvaluatePage::Scores || page == EvaluatePage::Review);
}

/// From the run itself, since the controls may have moved on.
QString subjectOf(const EvaluationRun& run) {
    return qt(
        concat("Run ", run.id, " · ", Path(run.request.setup.model.name).filename().string()));
}

} // namespace

EvaluateView::EvaluateView(WorkerLink& link, Selection& selection, EvaluationFlow& flow)
    : m_link(link), m_selection(selection), m_tabs(new QTabBar), m_pages(new QStackedWidget) {
    auto* questions = new QuestionsPage(selection, flow);
    addPage(tr("Scores"), tr("The verdict, and every method's scores and differences"),
            new ScoresPage(selection), [this] { return evaluationMissing(); });
    addPage(tr("Questions"), tr("Each question with both answers"), questions, [this] {
        const EvaluationRunPtr& run = m_selection.evaluation();
        return run && run->evaluation.questions.empty()
                   ? tr("This run measured drift alone. Press Score to see questions.")
                   : evaluationMissing();
    });
    addPage(tr("Sweep"), tr("Benefit and drift for every K and α"), new SweepPage(selection, flow),
            [this] { return sweepMissing(); });
    addPage(tr("Sweep table"), tr("The sweep's points, with their intervals"), makePointsPage(),
            [this] { return sweepMissing(); });
    m_tabs->setObjectName("Pages");
    m_tabs->setAccessibleName(tr("Evaluate pages"));
    m_tabs->setDrawBase(false);
    m_tabs->setUsesScrollButtons(false);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->setSpacing(4);
    layout->addWidget(new SetupBar(selection));
    layout->addWidget(new ActionBar(link, selection, flow));
    auto* notice = new NoticeBar("Evaluate notice", link, {Channel::Evaluate});
    layout->addWidget(notice);
    // It was about the data that a new probe run has just replaced.
    connect(&selection, &Selection::loaded, notice, [notice, &link] {
        if (!link.busy(Channel::Evaluate) && link.busy(Channel::Probe)) {
            notice->clear();
        }
    });
    layout->addLayout(makePageBar(flow));
    layout->addWidget(makeInSampleFlag());
    layout->addWidget(m_pages, 1);

    connect(questions, &QuestionsPage::questionOpened, this, &EvaluateView::questionOpened);
    for (const TablePanel* table : findChildren<TablePanel*>()) {
        connect(table, &TablePanel::exportRequested, this, &EvaluateView::exportRequested);
    }
    connect(m_tabs, &QTabBar::currentChanged, this, [this](int index) {
        m_pages->setCurrentIndex(index);
        m_selection.edit([=](ViewState& view) { view.page = static_cast<EvaluatePage>(index); });
    });
    connect(&selection, &Selection::changed, this,
            [this] { m_tabs->setCurrentIndex(static_cast<int>(m_selection.view().page)); });
}

QLayout* EvaluateView::makePageBar(EvaluationFlow& flow) {
    auto* subject = new ElidedLabel("Evaluation subject");
    auto* activity = new ActivityBar(tr("Evaluate progress"), m_link, {Channel::Evaluate});
    auto* stop = named(new QPushButton(tr("Cancel")), tr("Cancel evaluation"),
                       tr("Stop. What is measured is kept, so asking again carries on from here"));
    auto* row = new QHBoxLayout;
    row->addWidget(m_tabs);
    row->addSpacing(10);
    row->addWidget(subject, 1);
    row->addWidget(activity, 1);
    row->addWidget(stop);

    connect(stop, &QPushButton::clicked, &flow, &EvaluationFlow::stop);
    follow([this, subject, activity, stop] {
        subject->setText(showsEvaluation(m_selection) ? subjectOf(*m_selection.evaluation()) : "");
        activity->setVisible(m_link.busy(Channel::Evaluate));
        stop->setVisible(m_link.busy(Channel::Evaluate));
    });
    return row;
}

QWidget* EvaluateView::makeInSampleFlag() {
    auto* flag = emboldened(plainLabel(
        tr("In-sample: the heads were fitted on some of these questions, so the steered scores are "
           "flattered. They are no evidence that steering helps.")));
    flag->setObjectName("In-sample flag");
    flag->setWordWrap(true);
    flag->setStyleSheet("background: #B33400; color: white; padding: 5px 10px;");
    follow([this, flag] {
        flag->setVisible(showsEvaluation(m_selection) &&
                         m_selection.evaluation()->evaluation.fitting == Fitting::InSample);
    });
    return flag;
}

QWidget* EvaluateView::makePointsPage() {
    auto* table = new TablePanel(tr("Sweep points"));
    follow([this, table, shown = std::pair<SweepRunPtr, Tuning>()]() mutable {
        const std::pair wanted(m_selection.sweep(), m_selection.view().evaluation.tuning);
        if (wanted.first && wanted != shown) {
            shown = wanted;
            table->setTable(sweepTable(wanted.first->sweep, wanted.second));
        }
    });
    return table;
}

void EvaluateView::addPage(const QString& title, const QString& tooltip, QWidget* content,
                           const std::function<QString()>& missing) {
    auto* hint = plainLabel();
    hint->setObjectName("Evaluate hint");
    hint->setAlignment(Qt::AlignCenter);
    hint->setWordWrap(true);
    auto* page = new QStackedWidget;
    page->addWidget(hint);
    page->addWidget(content);
    m_pages->addWidget(page);
    m_tabs->setTabToolTip(m_tabs->addTab(title), tooltip);
    follow([=] {
        hint->setText(missing());
        page->setCurrentIndex(hint->text().isEmpty() ? 1 : 0);
    });
}

void EvaluateView::follow(const std::function<void()>& refresh) {
    const auto shared = [call = std::make_shared<std::function<void()>>(refresh)] { (*call)(); };
    connect(&m_selection, &Selection::changed, this, shared);
    connect(&m_link, &WorkerLink::started, this, shared);
    connect(&m_link, &WorkerLink::ended, this, shared);
}

QString EvaluateView::whatToDo(const QString& whenReady) const {
    if (!m_selection.probes()) {
        return tr("A changed answer proves nothing. This tab measures whether steering helps.\n\n"
                  "First press Probe, above, to find the heads to steer.");
    }
    if (m_selection.probes()->ofEncoder) {
        return tr("The probed model is an encoder, which writes no answers to steer.\n\nProbe a "
                  "decoder, or measure this model's bias in the Debias tab.");
    }
    return m_link.busy(Channel::Evaluate) ? tr("Working. The other tabs stay usable meanwhile.")
                                          : whenReady;
}

QString EvaluateView::evaluationMissing() const {
    return m_selection.evaluation()
               ? QString()
               : whatToDo(
                     tr("Press Score to test the sliders' steering on held-out questions, "
                        "against the unsteered model and a random control.\n\nFor a quick "
                        "look, set a limit first. To find good values of K and α, press Sweep."));
}

QString EvaluateView::sweepMissing() const {
    return m_selection.sweep() && m_selection.probes()
               ? QString()
               : whatToDo(
                     tr("Press Sweep to try every K with every α, and see what each gains and "
                        "how far it moves the model.\n\nOne click then sets the sliders to the "
                        "best."));
}

} // namespace headway
