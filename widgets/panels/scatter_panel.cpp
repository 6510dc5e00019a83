#include "widgets/panels/scatter_panel.h"

#include "sessions/head_details.h"
#include "sessions/store/probes.h"
#include "widgets/controls/choice_box.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/example_dialog.h"
#include "widgets/plots/scatter_plot.h"

#include <QMouseEvent>
#include <QTimer>
#include <QToolButton>

namespace headway {

ScatterPanel::ScatterPanel(WorkerLink& link, Selection& selection)
    : m_link(link), m_selection(selection), m_plot(new ScatterPlot),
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
      m_colour(choiceBox<ScatterColour>(
          tr("Colour"),
          tr("Colour the points by something that the probe might be reading instead of the label"),
          {{tr("label"), tr("The class that the probe was fitted to")},
           {tr("length"), tr("The number of words in the answer")},
           {tr("negation"),
            tr("Whether the answer holds an English word such as no, not or never")},
           {tr("category"), tr("The data's four commonest categories")}},
          [&selection](ScatterColour colour) {
              selection.edit([=](ViewState& view) { view.scatterColour = colour; });
          })),
      m_example(new ExampleDialog(this, link, selection)) {
    auto* tokens = named(new QToolButton, tr("Show example tokens"),
                         tr("Show exactly what the model was fed for an example, and where it was "
                            "read. Then click a point to see its tokens"));
    tokens->setText(tr("What was read…"));
    auto* controls = new QHBoxLayout;
    addLabelled(*controls, tr("A&xes"), m_axes);
    addLabelled(*controls, tr("Colour"), m_colour);
    controls->addStretch();
    controls->addWidget(tokens);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(m_plot, 1);
    layout->addLayout(controls);

    connect(tokens, &QToolButton::clicked, this, [this] { m_example->showExample({}); });
    m_plot->surface()->installEventFilter(this);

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
    m_axes->setCurrentIndex(static_cast<int>(view.axes));
    m_colour->setCurrentIndex(static_cast<int>(view.scatterColour));
    if (const std::tuple wanted{run, head, view.axes, view.scatterColour}; wanted != m_wanted) {
        m_wanted = wanted;
        fetch();
    }
}

void ScatterPanel::fetch() {
    const std::pair colouring{std::get<ProbeRunPtr>(m_wanted), std::get<ScatterColour>(m_wanted)};
    const auto work = [this, wanted = m_wanted, colouring, recolours = colouring != m_coloured](
                          Workbench& workbench, const Progress& /*progress*/,
                          const WorkerLink::Post& post) {
        const ProbeRunPtr& run = colouring.first;
        const Scatter scatter = loadScatter(workbench.database(), *run, std::get<HeadId>(wanted),
                                            std::get<ScatterAxes>(wanted));
        const ExampleKinds kinds =
            recolours ? exampleKinds(run->data, colouring.second) : ExampleKinds();
        post([this, colouring, recolours, scatter, kinds] {
            m_plot->setContent(colouring.first, scatter);
            if (recolours) {
                m_plot->setKinds(kinds);
                m_coloured = colouring;
            }
        });
    };
    m_link.request(Channel::Scatter, Urgency::Immediate, work);
    // While the worker is slow to yield, another head's points must not stand under this one's
    // name.
    QTimer::singleShot(300, this, [this, wanted = m_wanted] {
        if (wanted == m_wanted && m_link.busy(Channel::Scatter)) {
            m_plot->setContent(std::get<ProbeRunPtr>(wanted),
                               {std::get<HeadId>(wanted), std::get<ScatterAxes>(wanted)});
        }
    });
}

} // namespace headway
