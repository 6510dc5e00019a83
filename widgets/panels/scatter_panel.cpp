#include "widgets/panels/scatter_panel.h"

#include "core/base/format.h"
#include "sessions/probing.h"
#include "sessions/store/probes.h"
#include "widgets/controls/choice_box.h"
#include "widgets/controls/elided_label.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/example_dialog.h"
#include "widgets/plots/scatter_plot.h"

#include <QCheckBox>
#include <QMouseEvent>
#include <QToolButton>

namespace headway {

ScatterPanel::ScatterPanel(WorkerLink& link, Selection& selection)
    : m_link(link), m_selection(selection), m_plot(new ScatterPlot),
      m_title(emboldened(new ElidedLabel("Scatter title"))), m_scores(new ElidedLabel("Scores")),
      m_steered(named(new QCheckBox(tr("Steer this head")), tr("Steer this head"),
                      tr("Add this head to the steered ones, or take it out"))),
      m_axes(choiceBox<ScatterAxes>(
          tr("Axes"), tr("The two directions that the examples are plotted along"),
          {{tr("probe + orthogonal"),
            tr("The probe's weight, and a second probe fitted on what that leaves")},
           {tr("principal components"), tr("The two directions of most variance; no labels used")},
           {tr("mass mean + rest"), tr("From the false mean to the true mean, and the main "
                                       "direction of what that leaves")}},
          [&selection](ScatterAxes axes) {
              selection.edit([=](ViewState& view) { view.axes = axes; });
          })),
      m_example(new ExampleDialog(this, link, selection)) {
    m_title->setToolTip(plainTooltip(tr(
        "The select and test rows, which the axes were not fitted on. The dashed line is the "
        "probe's threshold.\n\nPoint at an example to read it. Scroll to zoom, drag to move, and "
        "double-click to see everything again.")));
    m_scores->setToolTip(plainTooltip(tr("This head's probe accuracy, with 95% intervals")));

    auto* header = new QHBoxLayout;
    header->addWidget(m_title, 1);
    header->addWidget(m_steered);
    addLabelled(*header, tr("A&xes"), m_axes);
    header->addStrut(headerHeight(*this));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addLayout(header);
    layout->addWidget(m_plot, 1);
    auto* tokens = named(new QToolButton, tr("Show example tokens"),
                         tr("Show exactly what the model was fed for an example, and where it was "
                            "read. Then click a point to see its tokens"));
    tokens->setText(tr("Tokens…"));
    header->insertWidget(1, tokens);
    layout->addWidget(m_scores);

    connect(tokens, &QToolButton::clicked, this, [this] { m_example->showExample({}); });
    m_plot->surface()->installEventFilter(this);

    connect(m_steered, &QCheckBox::clicked, this, [&selection] {
        selection.edit([&](ViewState& view) {
            toggleHead(view.steering, selection.probes()->result, selection.head());
        });
    });
    connect(&selection, &Selection::changed, this, &ScatterPanel::refresh);
}

const Scatter& ScatterPanel::scatter() const {
    return m_plot->scatter();
}

bool ScatterPanel::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::MouseButtonPress && m_example->isVisible()) {
        if (const auto row = m_plot->rowAt(static_cast<QMouseEvent*>(event)->pos())) {
            m_example->showExample(row);
        }
    }
    return QWidget::eventFilter(watched, event);
}

void ScatterPanel::refresh() {
    const ProbeRunPtr& run = m_selection.probes();
    if (!run) {
        return;
    }
    const ViewState& view = m_selection.view();
    const HeadId head = m_selection.head();
    const std::vector<HeadId> steered = steeredHeads(view.steering, *run);
    m_steered->setVisible(!run->ofEncoder);
    m_steered->setChecked(std::find(steered.begin(), steered.end(), head) != steered.end());
    m_axes->setCurrentIndex(static_cast<int>(view.axes));
    if (const std::tuple wanted{run, head, view.axes}; wanted != m_wanted) {
        m_wanted = wanted;
        fetch();
    }
}

void ScatterPanel::fetch() {
    const auto work = [this, wanted = m_wanted](Workbench& workbench, const Progress& /*progress*/,
                                                const WorkerLink::Post& post) {
        const ProbeRunPtr& run = std::get<ProbeRunPtr>(wanted);
        const Scatter scatter = loadScatter(workbench.database(), *run, std::get<HeadId>(wanted),
                                            std::get<ScatterAxes>(wanted));
        post([this, run, scatter] {
            const HeadProbe& probe = run->result.at(scatter.head);
            m_plot->setContent(run, scatter);
            m_title->setText(tr("%1 · held-out examples").arg(qt(scatter.head.name())));
            m_scores->setText(
                qt(concat("Select ", probe.select.text(), ", n = ", probe.select.rows, "  ·  Test ",
                          probe.test.text(), ", n = ", probe.test.rows)));
        });
    };
    m_link.request(Channel::Scatter, Urgency::Immediate, work);
}

} // namespace headway
