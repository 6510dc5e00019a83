#include "widgets/panels/heads/examples_page.h"

#include "widgets/controls/choice_box.h"
#include "widgets/controls/elided_label.h"
#include "widgets/controls/result_table_view.h"
#include "widgets/controls/rows.h"

namespace headway {

ExamplesPage::ExamplesPage(WorkerLink& link, Selection& selection)
    : DetailPage(link, selection),
      m_choice(choiceBox<ExampleChoice>(
          tr("Examples to list"), tr("Which of the select and test rows come first"),
          {{tr("highest scores"), tr("Those that the probe is surest are of the positive class")},
           {tr("lowest scores"), tr("Those that it is surest are of the negative class")},
           {tr("misclassified"), tr("Those that it gets wrong, the surest first")}},
          [this](ExampleChoice /*choice*/) { refresh(); })),
      m_count(new ElidedLabel("Example count")),
      m_table(named(new ResultTableView, tr("Head examples"),
                    tr("Open a row to see what the head attends to in it"))) {
    auto* controls = new QHBoxLayout;
    addLabelled(*controls, tr("List"), m_choice);
    controls->addWidget(m_count, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(m_table, 1);
    layout->addLayout(controls);
    connect(m_table, &ResultTableView::rowOpened, this,
            [this](std::size_t row) { emit opened(m_listed[row].row); });
}

ExampleChoice ExamplesPage::settings() const {
    return static_cast<ExampleChoice>(m_choice->currentIndex());
}

WorkerLink::Work ExamplesPage::start(const ProbeRunPtr& run, HeadId head,
                                     const ExampleChoice& choice) {
    constexpr std::size_t mostListed = 100;
    m_table->setTable({});
    m_count->clear();
    return [=, this](Workbench& workbench, const Progress& /*progress*/,
                     const WorkerLink::Post& post) {
        std::vector<RankedExample> listed = rankedExamples(workbench, *run, head, choice);
        const std::size_t count = listed.size();
        listed.resize(count > mostListed ? mostListed : count);
        post([this, listed, count, table = examplesTable(*run, listed)] {
            m_listed = listed;
            m_table->setTable(table);
            m_count->setText(
                tr("%1 of %2 · double-click one for its attention").arg(listed.size()).arg(count));
        });
    };
}

} // namespace headway
