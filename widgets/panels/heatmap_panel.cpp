#include "widgets/panels/heatmap_panel.h"

#include "core/base/format.h"
#include "core/base/names.h"
#include "core/probe/stability.h"
#include "sessions/probing.h"
#include "widgets/controls/elided_label.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/heads/head_map_panel.h"
#include "widgets/panels/heads/linked_heatmap.h"

#include <QCheckBox>

namespace headway {

HeatmapPanel::HeatmapPanel(Selection& selection) : HeatmapPanel(selection, nullptr) {}

HeatmapPanel::HeatmapPanel(Selection& selection, HeadMapPanel* beside) {
    HeatmapPlot* plot = linkedHeatmap(selection);
    auto* title = emboldened(new ElidedLabel("Heatmap title"));
    title->setToolTip(plainTooltip(tr(
        "Each cell is one head's accuracy on rows that its probe never saw. The colour bar marks "
        "what needs no model: always giving the commoner label, a classifier of the words alone, "
        "and the best head when the labels are shuffled.\n\nClick a head to see it. Double-click, "
        "or press Space, to steer it or stop steering it. Steered heads are outlined.")));
    auto* sorted = named(new QCheckBox(tr("Sort heads")), tr("Sort heads"),
                         tr("Order each layer's heads by accuracy, the best at the bottom"));
    auto* verdict = paragraph("Verdict");
    verdict->setToolTip(plainTooltip(
        tr("The best head is chosen on the select rows, which flatters it, so it is judged on the "
           "test rows. Brackets hold 95% intervals.")));

    auto* header = new QHBoxLayout;
    header->addWidget(title, 1);
    header->addWidget(sorted);
    header->addStrut(headerHeight(*this));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addLayout(header);
    auto* plots = new QHBoxLayout;
    plots->addWidget(plot, 1);
    layout->addLayout(plots, 1);
    layout->addWidget(verdict);
    if (beside != nullptr) {
        addLabelled(*header, tr("Beside it"), beside->chooser());
        plots->addWidget(beside, 1);
        layout->addWidget(beside->footer());
    }

    connect(sorted, &QCheckBox::clicked, this, [&selection](bool on) {
        selection.edit([=](ViewState& view) { view.sortedHeads = on; });
    });
    connect(&selection, &Selection::changed, this, [=, &selection] {
        const ProbeRunPtr& run = selection.probes();
        if (!run) {
            plot->setContent({});
            return;
        }
        const ViewState& view = selection.view();
        plot->setContent(
            {run, view.sortedHeads, steeredHeads(view.steering, *run), selection.head()});
        sorted->setChecked(view.sortedHeads);
        sorted->setVisible(run->result.site == Site::Heads);
        title->setText(
            qt(concat("Accuracy · ", Path(run->request.model.name).filename().string(), " · ",
                      nameOf(run->request.model.compute.precision), " · ", run->conceptName(),
                      " · n = ", run->result.heads.front().select.rows)));
        verdict->setText(qt(
            run->result.verdict() +
            tieNote(run->result, run->ofEncoder ? 0 : view.steering.topCount(run->result.grid))));
    });
}

} // namespace headway
