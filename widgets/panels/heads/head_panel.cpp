#include "widgets/panels/heads/head_panel.h"

#include "core/base/format.h"
#include "sessions/probing.h"
#include "widgets/controls/elided_label.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/heads/attention_page.h"
#include "widgets/panels/heads/examples_page.h"
#include "widgets/panels/heads/tokens_page.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/panels/scatter_panel.h"

#include <QCheckBox>
#include <QStackedWidget>
#include <QTabBar>

#include <algorithm>

namespace headway {

HeadPanel::HeadPanel(WorkerLink& link, Selection& selection)
    : m_scatter(new ScatterPanel(link, selection)) {
    auto* title = emboldened(plainLabel());
    title->setObjectName("Head title");
    auto* tabs = named(new QTabBar, tr("Head pages"), tr("Ways to look at the selected head"));
    tabs->setDrawBase(false);
    tabs->setExpanding(false);
    auto* steered = named(new QCheckBox(tr("Steer this head")), tr("Steer this head"),
                          tr("Add this head to the steered ones, or take it out"));
    auto* scores = new ElidedLabel("Scores");
    scores->setToolTip(plainTooltip(tr("This head's probe accuracy, with 95% intervals")));

    // In the order of HeadPage.
    auto* pages = new QStackedWidget;
    const auto addPage = [=](QWidget* page, const QString& name, const QString& tooltip) {
        pages->addWidget(page);
        tabs->setTabToolTip(tabs->addTab(name), plainTooltip(tooltip));
    };
    auto* examples = new ExamplesPage(link, selection);
    auto* attention = new AttentionPage(link, selection);
    addPage(
        m_scatter, tr("Scatter"),
        tr("The select and test rows, which the axes were not fitted on. The dashed line is the "
           "probe's threshold.\n\nPoint at an example to read it. Scroll to zoom, drag to move, "
           "and "
           "double-click to see everything again."));
    addPage(examples, tr("Examples"),
            tr("The held-out examples that its probe is surest of, and those that it gets wrong"));
    addPage(attention, tr("Attention"), tr("Which tokens it looks at"));
    addPage(new TokensPage(link, selection), tr("Tokens"),
            tr("The tokens that its direction promotes and suppresses"));

    auto* header = new QHBoxLayout;
    header->addWidget(title);
    header->addSpacing(8);
    header->addWidget(tabs);
    header->addStretch();
    header->addWidget(steered);
    header->addStrut(headerHeight(*this));
    auto* notice = new NoticeBar("Head notice", link, {Channel::HeadDetail});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addLayout(header);
    layout->addWidget(notice);
    layout->addWidget(pages, 1);
    layout->addWidget(scores);

    const auto turnTo = [&selection](HeadPage page) {
        selection.edit([=](ViewState& view) { view.headPage = page; });
    };
    connect(tabs, &QTabBar::currentChanged, this,
            [=](int index) { turnTo(static_cast<HeadPage>(index)); });
    connect(examples, &ExamplesPage::opened, this, [=](std::int64_t row) {
        if (tabs->isTabEnabled(static_cast<int>(HeadPage::Attention))) {
            attention->showExample(row);
            turnTo(HeadPage::Attention);
        }
    });
    // An empty request clears the notice of the page that was left.
    connect(pages, &QStackedWidget::currentChanged, this, [this, pages, &link] {
        if (pages->currentWidget() == m_scatter) {
            link.request(Channel::HeadDetail, Urgency::Immediate, [](auto&&... /*unused*/) {});
        }
    });
    connect(steered, &QCheckBox::clicked, this, [&selection] {
        selection.edit([&](ViewState& view) {
            toggleHead(view.steering, selection.probes()->result, selection.head());
        });
    });
    connect(&selection, &Selection::changed, this, [=, &selection] {
        const ProbeRunPtr& run = selection.probes();
        if (!run) {
            return;
        }
        const ViewState& view = selection.view();
        const HeadId head = selection.head();
        const HeadProbe& probe = run->result.at(head);
        title->setText(qt(run->result.label(head)));
        const QSignalBlocker quiet(tabs);
        tabs->setTabEnabled(static_cast<int>(HeadPage::Attention), run->result.site == Site::Heads);
        tabs->setTabEnabled(static_cast<int>(HeadPage::Tokens), !run->ofEncoder);
        const int page = static_cast<int>(view.headPage);
        tabs->setCurrentIndex(tabs->isTabEnabled(page) ? page : 0);
        pages->setCurrentIndex(tabs->currentIndex());
        steered->setText(run->result.site == Site::Heads ? tr("Steer this head")
                                                         : tr("Steer this layer"));
        steered->setVisible(!run->ofEncoder);
        steered->setChecked(std::ranges::count(steeredHeads(view.steering, *run), head) > 0);
        scores->setText(qt(concat("Select ", probe.select.text(), ", n = ", probe.select.rows,
                                  "  ·  Test ", probe.test.text(), ", n = ", probe.test.rows)));
    });
}

const Scatter& HeadPanel::scatter() const {
    return m_scatter->scatter();
}

} // namespace headway
