#include "widgets/panels/heads/tokens_page.h"

#include "core/base/names.h"
#include "sessions/head_details.h"
#include "widgets/controls/elided_label.h"
#include "widgets/controls/result_table_view.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/activity_bar.h"

namespace headway {

TokensPage::TokensPage(WorkerLink& link, Selection& selection)
    : DetailPage(link, selection), m_table(named(new ResultTableView, tr("Direction tokens"),
                                                 tr("The direction's effect on each token's logit, "
                                                    "in standard deviations over the vocabulary"))),
      m_note(new ElidedLabel("Direction note")) {
    m_note->setToolTip(plainTooltip(tr(
        "The direction is passed straight to the output head. The later layers may undo or "
        "redirect "
        "it, so in early layers these lists mean little. In a vocabulary of 50,000, even a random "
        "direction reaches about 4 standard deviations.")));
    auto* footer = new QHBoxLayout;
    footer->addWidget(m_note, 3);
    footer->addWidget(new ActivityBar(tr("Direction progress"), link, {Channel::HeadDetail}), 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(m_table, 1);
    layout->addLayout(footer);
}

TokensPage::Direction TokensPage::settings() const {
    const ViewState& view = selection().view();
    return {view.steering.direction, view.decoding.seed};
}

WorkerLink::Work TokensPage::start(const ProbeRunPtr& run, HeadId head,
                                   const Direction& direction) {
    m_table->setTable({});
    m_note->setText(tr("The %1 direction's direct effect, in standard deviations")
                        .arg(qt(nameOf(direction.first))));
    return [=, this, model = selection().probedModel()](
               Workbench& workbench, const Progress& progress, const WorkerLink::Post& post) {
        constexpr int listed = 30;
        const DirectionTokens tokens = directionTokens(
            workbench, *run, model, head, direction.first, direction.second, listed, progress);
        post([this, table = tokens.table()] { m_table->setTable(table); });
    };
}

} // namespace headway
