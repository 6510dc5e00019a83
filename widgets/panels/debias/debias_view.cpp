#include "widgets/panels/debias/debias_view.h"

#include "sessions/downstream_reports.h"
#include "widgets/controls/elided_label.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/debias/audit_page.h"
#include "widgets/panels/debias/audit_results.h"
#include "widgets/panels/debias/baselines_page.h"
#include "widgets/panels/debias/benchmarks_page.h"
#include "widgets/panels/debias/compare_offers.h"
#include "widgets/panels/debias/data_page.h"
#include "widgets/panels/debias/train_page.h"
#include "widgets/panels/debias/tuning_page.h"

#include <QStackedWidget>
#include <QTabBar>

#include <limits>

namespace headway {

DebiasView::DebiasView(WorkerLink& link, const Selection& selection, SessionFlow& session)
    : m_flow(new TrainingFlow(link, session, this)), m_tabs(new QTabBar),
      m_pages(new QStackedWidget), m_train(new TrainPage(link, *m_flow)),
      m_baselines(new BaselinesPage(link, session, *m_flow)),
      m_benchmarks(new BenchmarksPage(link, selection, session)),
      m_tuning(new TuningPage(link, session)), m_audits(new AuditFlow(link, session, this)) {
    auto* pairs = new DataPage(link, *m_flow);
    addPage(tr("Data"), tr("The sentence pairs, and how their gender words are swapped"), pairs);
    addPage(tr("Train"), tr("Train an encoder by MABEL, and watch its losses and its bias"),
            m_train);
    addBaselinesPage();
    addPage(tr("Benchmarks"), tr("StereoSet, CrowS-Pairs and SEAT, with models side by side"),
            m_benchmarks);
    addTuningPage();
    addAuditPages(link);
    m_tabs->setObjectName("Debias pages");
    m_tabs->setAccessibleName(tr("Debias pages"));
    m_tabs->setDrawBase(false);
    m_tabs->setUsesScrollButtons(false);
    auto* limits = new ElidedLabel("Limits");
    limits->setText(debiasingLimits);
    limits->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

    auto* header = new QHBoxLayout;
    header->addWidget(m_tabs);
    header->addWidget(limits, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->setSpacing(4);
    layout->addLayout(header);
    layout->addWidget(m_pages, 1);

    connect(m_tabs, &QTabBar::currentChanged, m_pages, &QStackedWidget::setCurrentIndex);
    // The Benchmarks page has a fuller caveat of its own.
    connect(m_pages, &QStackedWidget::currentChanged, limits, [this, limits](int index) {
        const QWidget* page = m_pages->widget(index);
        const char* text = page == m_tuning ? downstreamLimits : debiasingLimits;
        limits->setText(page == m_benchmarks ? "" : text);
    });
    connect(pairs, &DataPage::done, this, &DebiasView::done);
    connect(m_flow, &TrainingFlow::done, this, &DebiasView::done);
    connect(m_flow, &TrainingFlow::restored, this,
            [this] { offerRestored(m_train, m_flow->run()->id); });
    connect(&link, &WorkerLink::started, this, [this](Channel channel) {
        m_newestRestored = channel == Channel::Session ? 0 : m_newestRestored;
    });
    connect(&link, &WorkerLink::ended, this, [this, &link](Channel channel) {
        if (channel == Channel::Train && m_flow->run() && !link.busy(Channel::Session)) {
            proposeBase(m_flow->run()->request.model);
        }
    });
    connect(m_train, &TrainPage::embeddingsRequested, this, &DebiasView::embeddingsRequested);
    connect(m_train, &TrainPage::exportRequested, this, &DebiasView::exportRequested);
    connect(m_train, &TrainPage::benchmarksRequested, this, &DebiasView::compare);
    connect(m_benchmarks, &BenchmarksPage::restored, this,
            [this](RunId id) { offerRestored(m_benchmarks, id); });
    connect(m_benchmarks, &BenchmarksPage::exportRequested, this, &DebiasView::exportRequested);
}

void DebiasView::addBaselinesPage() {
    addPage(tr("Baselines"), tr("Debias an encoder by CDA, Sent-Debias or INLP"), m_baselines);
    const BaselineFlow* flow = &m_baselines->flow();
    const CompareOffers* offers = &m_baselines->offers();
    connect(m_baselines, &BaselinesPage::exportRequested, this, &DebiasView::exportRequested);
    connect(offers, &CompareOffers::benchmarksRequested, this, &DebiasView::compare);
    connect(offers, &CompareOffers::embeddingsRequested, this, &DebiasView::embeddingsRequested);
    connect(flow, &BaselineFlow::done, this, &DebiasView::done);
    connect(flow, &BaselineFlow::trainingPrepared, this, [this] { turnTo(m_train); });
    connect(flow, &BaselineFlow::restored, this,
            [this](RunId id) { offerRestored(m_baselines, id); });
}

void DebiasView::compare(const QStringList& models) {
    turnTo(m_benchmarks);
    m_benchmarks->showModels(models);
}

void DebiasView::addTuningPage() {
    addPage(tr("Fine-tune"), tr("Fine-tune on a task, and see whether fairness and quality last"),
            m_tuning);
    connect(m_tuning, &TuningPage::exportRequested, this, &DebiasView::exportRequested);
    connect(m_tuning, &TuningPage::figureRequested, this, &DebiasView::figureRequested);
    connect(&m_tuning->flow(), &TuningFlow::done, this, &DebiasView::done);
    connect(&m_tuning->flow(), &TuningFlow::restored, this,
            [this](RunId id) { offerRestored(m_tuning, id); });
}

void DebiasView::addAuditPages(WorkerLink& link) {
    const std::array pages{new AuditPage(link, *m_audits, AuditFlow::Audits, *m_flow),
                           new AuditPage(link, *m_audits, AuditFlow::Ablations, *m_flow)};
    addPage(tr("Audit"), tr("Several models' fairness against their quality, on every benchmark"),
            pages[AuditFlow::Audits]);
    addPage(tr("Ablations"), tr("Train MABEL with one thing changed at a time, and audit each"),
            pages[AuditFlow::Ablations]);
    for (const AuditPage* page : pages) {
        connect(&page->results(), &AuditResults::exportRequested, this,
                &DebiasView::exportRequested);
        connect(&page->results(), &AuditResults::figureRequested, this,
                &DebiasView::figureRequested);
    }
    connect(m_audits, &AuditFlow::done, this, &DebiasView::done);
    connect(m_audits, &AuditFlow::shown, this,
            [this, pages](AuditFlow::Page page) { turnTo(pages.at(page)); });
    // It goes before its own parts, which are newer runs that the other pages show.
    connect(m_audits, &AuditFlow::restored, this, [this, pages](AuditFlow::Page page) {
        offerRestored(pages.at(page), std::numeric_limits<RunId>::max());
    });
}

void DebiasView::proposeBase(const ModelChoice& base) {
    const auto propose = [&base](ModelChoice& model) {
        if (model.name == defaultEncoder && base.name != defaultEncoder) {
            model = {base.name, "", model.compute};
        }
    };
    if (!m_baselines->flow().run()) {
        m_baselines->flow().edit([&](BaselineControls& controls) { propose(controls.model); });
    }
    if (!m_tuning->flow().run()) {
        m_tuning->flow().edit([&](DownstreamRequest& controls) { propose(controls.model); });
    }
    for (const AuditFlow::Page page : {AuditFlow::Audits, AuditFlow::Ablations}) {
        const AuditFlow::State& state = m_audits->state(page);
        if (!state.run && state.controls.request.versus.empty()) {
            m_audits->edit(page, [&](AuditControls& controls) { propose(controls.request.model); });
        }
    }
    m_benchmarks->proposeReference(base.name);
}

bool DebiasView::showRun(RunKind kind, RunId id) {
    switch (kind) {
    case RunKind::Train:
        showTraining(id);
        return true;
    case RunKind::Baseline:
        m_baselines->flow().showRun(id);
        turnTo(m_baselines);
        return true;
    case RunKind::Bias:
        showBenchmarks(id);
        return true;
    case RunKind::Downstream:
        m_tuning->flow().showRun(id);
        turnTo(m_tuning);
        return true;
    case RunKind::Audit:
        m_audits->showRun(id);
        return true;
    default:
        return false;
    }
}

void DebiasView::showBenchmarks(RunId id) {
    m_benchmarks->showRun(id);
    turnTo(m_benchmarks);
}

void DebiasView::showTraining(RunId id) {
    m_flow->showRun(id);
    turnTo(m_train);
}

void DebiasView::addPage(const QString& name, const QString& tooltip, QWidget* page) {
    m_pages->addWidget(page);
    m_tabs->setTabToolTip(m_tabs->addTab(name), tooltip);
}

void DebiasView::offerRestored(QWidget* page, RunId id) {
    if (id > m_newestRestored) {
        m_newestRestored = id;
        turnTo(page);
        emit restored();
    }
}

void DebiasView::turnTo(QWidget* page) {
    m_tabs->setCurrentIndex(m_pages->indexOf(page));
}

} // namespace headway
