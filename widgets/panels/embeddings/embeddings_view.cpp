#include "widgets/panels/embeddings/embeddings_view.h"

#include "widgets/controls/elided_label.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/activity_bar.h"
#include "widgets/panels/embeddings/map_bar.h"
#include "widgets/panels/embeddings/model_bar.h"
#include "widgets/panels/embeddings/word_panel.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/plots/figures.h"
#include "widgets/plots/word_map_plot.h"

#include <QPushButton>
#include <QStackedWidget>

namespace headway {

EmbeddingsView::EmbeddingsView(WorkerLink& link, SessionFlow& session)
    : m_flow(new EmbeddingFlow(link, session, this)),
      m_models(new ComparedModelsBar(link, *m_flow)) {
    auto* notice = new NoticeBar(tr("Embeddings notice"), link,
                                 {Channel::Embed, Channel::EmbedRun, Channel::Vocabulary});
    auto* pages = new QStackedWidget;
    pages->addWidget(makeEmptyPage());
    pages->addWidget(makeMapsPage(link));
    auto* limits = new ElidedLabel(tr("Limits"));
    limits->setText(genderAxisLimits);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 4, 0, 0);
    column->setSpacing(4);
    column->addWidget(m_models);
    column->addWidget(notice);
    column->addWidget(pages, 1);
    auto* foot = new QHBoxLayout;
    foot->addWidget(limits, 1);
    foot->addWidget(new ActivityBar(tr("Embedding progress"), link,
                                    {Channel::Embed, Channel::Vocabulary, Channel::Blend}),
                    1);
    column->addLayout(foot);

    connect(m_flow, &EmbeddingFlow::changed, this,
            [this, pages] { pages->setCurrentIndex(m_flow->run() ? 1 : 0); });
    // These are asked for too often to clear the notice, but their failures belong there.
    connect(&link, &WorkerLink::failed, this, [notice](Channel channel, const Failure& failure) {
        if (channel == Channel::WordMap || channel == Channel::Neighbours ||
            channel == Channel::Blend) {
            notice->showFailure(failure);
        }
    });
}

QWidget* EmbeddingsView::makeEmptyPage() {
    auto* title = emboldened(plainLabel(tr("Which words lean toward a gender?")));
    QFont large = title->font();
    large.setPointSizeF(font().pointSizeF() * 1.9);
    title->setFont(large);
    auto* steps = plainLabel(
        tr("1.  Choose up to three encoders above: a base model first, a debiased one last.\n"
           "2.  See where each puts occupations, science, arts, family and words of your own.\n"
           "3.  Click a word for its neighbours, and drag the blend to watch the words move."));
    auto* start = emboldened(named(new QPushButton(tr("Show these models")), tr("Show models"),
                                   tr("Download the models if need be, and map the words")));
    auto* example = named(new QPushButton(tr("Open the example")), tr("Embeddings example"),
                          tr("Look at finished maps. This needs no model and no network"));
    auto* buttons = new QHBoxLayout;
    buttons->setSpacing(18);
    for (QPushButton* button : {start, example}) {
        button->setMinimumSize(fontMetrics().averageCharWidth() * 26,
                               fontMetrics().height() * 2 + 4);
        buttons->addWidget(button);
    }
    buttons->addStretch();
    connect(start, &QPushButton::clicked, m_models, &ComparedModelsBar::start);
    connect(example, &QPushButton::clicked, this, &EmbeddingsView::exampleRequested);

    auto* page = new QWidget;
    auto* grid = new QGridLayout(page);
    grid->setVerticalSpacing(18);
    grid->addWidget(title, 1, 1);
    grid->addWidget(steps, 2, 1);
    grid->addLayout(buttons, 3, 1);
    grid->setRowStretch(0, 2);
    grid->setRowStretch(4, 3);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(2, 1);
    return page;
}

QWidget* EmbeddingsView::makeMapsPage(WorkerLink& link) {
    auto* bar = new WordMapBar(*m_flow);
    auto* plot = new WordMapPlot;
    connect(bar, &WordMapBar::figureRequested, this, &EmbeddingsView::figureRequested);
    connect(bar, &WordMapBar::projectorRequested, this, &EmbeddingsView::projectorRequested);
    connect(m_flow, &EmbeddingFlow::changed, plot, [this, plot] {
        plot->setContent({m_flow->maps(), m_flow->view().blend, m_flow->view().word});
    });
    connect(plot, &WordMapPlot::wordClicked, m_flow, &EmbeddingFlow::askForNeighbours);
    connect(plot, &WordMapPlot::groupClicked, this, [this](WordGroup group) {
        m_flow->editMap([group](MapOptions& map) {
            if (std::erase(map.hidden, group) == 0) {
                map.hidden.push_back(group);
            }
        });
    });

    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addWidget(bar);
    column->addWidget(plot, 1);
    column->addWidget(new WordPanel(link, *m_flow));
    return page;
}

void EmbeddingsView::showModels(const QStringList& names) {
    m_models->setModels(names);
    m_models->start();
}

void EmbeddingsView::saveFigure(const Path& file) const {
    saveEmbeddingsFigure(m_flow->run()->comparison, m_flow->view(), file);
}

void EmbeddingsView::saveProjectorFiles(const Path& folder) const {
    writeProjectorFiles(m_flow->run()->comparison, m_flow->view().map.layer, folder);
}

} // namespace headway
