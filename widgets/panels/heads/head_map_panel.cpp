#include "widgets/panels/heads/head_map_panel.h"

#include "core/base/format.h"
#include "sessions/head_mapping.h"
#include "sessions/probing.h"
#include "sessions/store/head_maps.h"
#include "widgets/controls/choice_box.h"
#include "widgets/controls/elided_label.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/activity_bar.h"
#include "widgets/panels/heads/linked_heatmap.h"
#include "widgets/panels/notice_bar.h"

#include <QPushButton>

namespace headway {
namespace {

/// In the order of HeadMapKind.
QStringList explanations() {
    return {HeadMapPanel::tr("The accuracies alone"),
            HeadMapPanel::tr("How often each head is among the top K when the train and select "
                             "rows are dealt out anew."),
            HeadMapPanel::tr("Whether steering each head alone, at the present α and direction, "
                             "makes the model prefer the true test texts."),
            HeadMapPanel::tr("The control for steering: the same α along a random direction."),
            HeadMapPanel::tr("Whether the model still prefers the true test texts when each head "
                             "alone is replaced by its mean.")};
}

} // namespace

HeadMapPanel::HeadMapPanel(WorkerLink& link, Selection& selection)
    : m_link(link), m_selection(selection),
      m_chooser(choiceBox<HeadMapKind>(
          tr("Second map"),
          tr("A head that a probe can read may be a lucky pick, or may not matter to the output"),
          {{tr("nothing"), explanations()[0]},
           {tr("stability"), explanations()[1]},
           {tr("steering"), explanations()[2]},
           {tr("random shift"), explanations()[3]},
           {tr("ablation"), explanations()[4]}},
          [&selection](HeadMapKind kind) {
              selection.edit([=](ViewState& view) { view.map = kind; });
          })),
      m_plot(linkedHeatmap(selection)), m_hint(plainLabel()), m_footer(new QWidget),
      m_value(new ElidedLabel("Map value")), m_verdict(new ElidedLabel("Map verdict")),
      m_activity(new ActivityBar(tr("Map progress"), link, {Channel::HeadMap})),
      m_measure(
          named(new QPushButton, tr("Measure the map"),
                tr("Measure the second map with the controls as they stand, or stop measuring"))),
      m_export(named(new QPushButton(tr("Export…")), tr("Export the map"),
                     tr("Save or copy the second map, with its data and its caption"))) {
    m_plot->setObjectName("Head map");
    m_plot->setAccessibleName(tr("The second map, by layer and head"));
    m_hint->setObjectName("Map hint");
    m_hint->setWordWrap(true);
    m_hint->setAlignment(Qt::AlignCenter);
    m_hint->setMargin(16);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_plot, 1);
    layout->addWidget(m_hint, 1);
    makeFooter();

    connect(m_measure, &QPushButton::clicked, this, [this] {
        m_link.busy(Channel::HeadMap) ? m_link.cancel(Channel::HeadMap) : measure();
    });
    connect(m_export, &QPushButton::clicked, this, [this] {
        const ViewState& view = m_selection.view();
        emit figureRequested(headMapFigure(shown(), view.steering, view.sortedHeads));
    });
    connect(&selection, &Selection::loaded, this, &HeadMapPanel::fetch);
    connect(&link, &WorkerLink::ended, this, [this](Channel channel) {
        if (channel == Channel::Repeat && !m_link.busy(Channel::Session)) {
            fetch();
        }
    });
    connect(&selection, &Selection::changed, this, &HeadMapPanel::refresh);
    for (const auto signal : {&WorkerLink::started, &WorkerLink::ended}) {
        connect(&link, signal, this, [this](Channel channel) {
            if (channel == Channel::HeadMap) {
                refresh();
            }
        });
    }
}

QWidget* HeadMapPanel::chooser() const {
    return m_chooser;
}

void HeadMapPanel::makeFooter() {
    auto* row = new QHBoxLayout;
    row->addWidget(m_value, 1);
    row->addWidget(m_activity, 1);
    row->addWidget(m_export);
    row->addWidget(m_measure);
    auto* layout = new QVBoxLayout(m_footer);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(new NoticeBar("Map notice", m_link, {Channel::HeadMap, Channel::HeadMapRun}));
    layout->addLayout(row);
    layout->addWidget(m_verdict);
}

void HeadMapPanel::fetch() {
    m_maps.clear();
    const ProbeRunPtr probes = m_selection.probes();
    if (!probes) {
        m_link.cancel(Channel::HeadMapRun);
        return;
    }
    const auto work = [this, probes](Workbench& workbench, const Progress& /*progress*/,
                                     const WorkerLink::Post& post) {
        post([this, maps = loadHeadMaps(workbench.database(), probes)] {
            m_maps = maps;
            refresh();
        });
    };
    m_link.request(Channel::HeadMapRun, Urgency::Immediate, work);
}

void HeadMapPanel::measure() {
    if (m_link.busy(Channel::Session)) {
        return;
    }
    m_selection.edit([](ViewState& view) { view.mapRun.reset(); });
    const ViewState& view = m_selection.view();
    const HeadMapRequest request{
        m_selection.probedModel(), m_selection.probes()->id, view.map, view.steering, std::nullopt,
        view.decoding.seed};
    const auto work = [this, request](Workbench& workbench, const Progress& progress,
                                      const WorkerLink::Post& post) {
        mapHeads(workbench, request, progress);
        // Another probe run may be on show by now.
        post([this] { fetch(); });
    };
    m_link.request(Channel::HeadMap, Urgency::Background, work);
}

HeadMapRunPtr HeadMapPanel::shown() const {
    const ViewState& view = m_selection.view();
    return mapToShow(m_maps, view.map, view.steering, view.mapRun);
}

void HeadMapPanel::refresh() {
    const ViewState& view = m_selection.view();
    const ProbeRunPtr& probes = m_selection.probes();
    const bool chosen = probes && view.map != HeadMapKind::Accuracy;
    const bool measuring = m_link.busy(Channel::HeadMap);
    const HeadMapRunPtr map = shown();
    m_chooser->setCurrentIndex(static_cast<int>(view.map));
    setVisible(chosen);
    m_footer->setVisible(chosen || measuring);
    m_plot->setVisible(map != nullptr);
    m_hint->setVisible(!map);
    m_activity->setVisible(measuring);
    m_value->setVisible(!measuring);
    m_export->setEnabled(map != nullptr);
    m_measure->setText(measuring ? tr("Stop") : tr("Measure"));
    if (!map) {
        m_plot->setContent({});
        m_value->clear();
        m_verdict->clear();
        m_hint->setText(explanations()[static_cast<int>(view.map)] + "\n\n" +
                        (measuring ? tr("Measuring…") : tr("Press Measure. It can take minutes.")));
        return;
    }
    m_plot->setContent(
        {probes, view.sortedHeads, steeredHeads(view.steering, *probes), m_selection.head(), map});
    m_verdict->setText(qt(map->verdict()));
    m_value->setText(qt(concat(map->title(), " · ", probes->result.label(m_selection.head()), " ",
                               map->text(map->at(m_selection.head())), ", n = ", map->samples)));
    m_value->setToolTip(
        plainTooltip(qt(map->legend()) +
                     (map->isCausal() ? tr(" Struck through: the 95% interval holds 0.") : "")));
}

} // namespace headway
