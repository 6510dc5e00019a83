#include "widgets/panels/heads_view.h"

#include "widgets/panels/answers_panel.h"
#include "widgets/panels/concept_list.h"
#include "widgets/panels/head_list.h"
#include "widgets/panels/heads/head_map_panel.h"
#include "widgets/panels/heads/head_panel.h"
#include "widgets/panels/heatmap_panel.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/panels/prompt_bar.h"
#include "widgets/panels/steering_bar.h"

#include <QBoxLayout>
#include <QFocusEvent>
#include <QLabel>

namespace headway {

HeadsView::HeadsView(WorkerLink& link, Selection& selection, AnswerFlow& answers)
    : QSplitter(Qt::Vertical), m_head(new HeadPanel(link, selection)) {
    auto* plots = new QSplitter;
    auto* map = new HeadMapPanel(link, selection);
    connect(map, &HeadMapPanel::figureRequested, this, &HeadsView::figureRequested);
    plots->addWidget(new HeatmapPanel(selection, map));
    plots->addWidget(m_head);
    addWidget(plots);

    auto* lower = new QWidget;
    addWidget(lower);
    auto* beside = new QHBoxLayout(lower);
    auto* column = new QVBoxLayout;
    beside->setContentsMargins({});
    beside->setSpacing(10);
    beside->addLayout(column, 1);
    column->setSpacing(6);
    auto* prompt = new PromptBar(link, selection, answers);
    column->addWidget(new SteeringBar(link, selection, answers));
    column->addWidget(prompt);
    // Channel::Prepare is left out: the answer that follows it meets and reports the same faults.
    column->addWidget(new NoticeBar("Answer notice", link, {Channel::Answer}));
    auto* notice = new NoticeBar("Concept notice", link, {Channel::Import, Channel::Concepts});
    column->addWidget(notice);
    column->addWidget(new AnswersPanel(selection), 1);
    auto* concepts = new ConceptFlow(link, selection, this);
    connect(concepts, &ConceptFlow::warned, notice, &NoticeBar::addWarning);
    auto* lists = new QWidget;
    lists->setFixedWidth(fontMetrics().averageCharWidth() * 60);
    auto* stack = new QVBoxLayout(lists);
    stack->setContentsMargins({});
    stack->setSpacing(4);
    stack->addWidget(new ConceptList(selection, *concepts));
    stack->addWidget(new HeadList(selection), 1);
    beside->addWidget(lists);
    m_prompt = prompt;

    auto* unsteerable = new QLabel(tr(
        "This model is an encoder: each head is read as its mean over the text, and there are no "
        "answers to steer. Measure and reduce its gender bias in the Debias tab."));
    unsteerable->setObjectName("Encoder note");
    unsteerable->setWordWrap(true);
    unsteerable->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    addWidget(unsteerable);
    const auto fitModel = [&selection, lower, unsteerable] {
        const bool ofEncoder = selection.probes() && selection.probes()->ofEncoder;
        lower->setVisible(!ofEncoder);
        unsteerable->setVisible(ofEncoder);
    };
    connect(&selection, &Selection::loaded, this, fitModel);
    fitModel();

    for (QSplitter* splitter : {plots, static_cast<QSplitter*>(this)}) {
        splitter->setChildrenCollapsible(false);
        splitter->setHandleWidth(10);
    }
    // Proportions: both sums exceed any screen.
    plots->setSizes({5400, 4600});
    setSizes({5800, 4200});
}

// As a focus proxy, the prompt would make Tab skip the controls before it.
void HeadsView::focusInEvent(QFocusEvent* event) {
    if (m_prompt->isVisible()) {
        m_prompt->setFocus(event->reason());
    }
}

const Scatter& HeadsView::scatter() const {
    return m_head->scatter();
}

} // namespace headway
