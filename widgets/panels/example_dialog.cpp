#include "widgets/panels/example_dialog.h"

#include "core/base/names.h"
#include "sessions/probe_reading.h"
#include "widgets/controls/elided_label.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/activity_bar.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/panels/token_view.h"

#include <QSpinBox>

#include <algorithm>

namespace headway {

ExampleDialog::ExampleDialog(QWidget* parent, WorkerLink& link, Selection& selection)
    : QDialog(parent), m_link(link), m_selection(selection),
      m_number(named(new QSpinBox, tr("Example number"),
                     tr("Its place in the data. Or click a point in the plot"))),
      m_summary(new ElidedLabel("Example summary")), m_tokens(new TokenView(tr("Example tokens"))) {
    setWindowTitle(tr("Tokens of a Probing Example"));
    resize(600, 280);
    m_number->setKeyboardTracking(false);
    auto* header = new QHBoxLayout;
    addLabelled(*header, tr("&Example"), m_number);
    header->addWidget(m_summary, 1);
    auto* footer = new QHBoxLayout;
    footer->addWidget(plainLabel(tr("The probes read the bold, blue tokens.")));
    footer->addWidget(new ActivityBar(tr("Example progress"), link, {Channel::Tokens}), 1);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(header);
    layout->addWidget(new NoticeBar("Example notice", link, {Channel::Tokens}));
    layout->addWidget(m_tokens, 1);
    layout->addLayout(footer);

    connect(m_number, &QSpinBox::valueChanged, this, &ExampleDialog::fetch);
    connect(&selection, &Selection::loaded, this, [this] {
        if (isVisible()) {
            m_selection.probes() ? showExample({}) : hide();
        }
    });
}

void ExampleDialog::showExample(std::optional<std::int64_t> row) {
    const QSignalBlocker quiet(m_number);
    m_number->setRange(1, static_cast<int>(m_selection.probes()->data.examples.size()));
    if (row) {
        m_number->setValue(static_cast<int>(*row) + 1);
    }
    show();
    fetch();
}

void ExampleDialog::fetch() {
    m_tokens->showTokens({});
    m_summary->clear();
    const auto work = [this, run = m_selection.probes(), model = m_selection.probedModel(),
                       row = m_number->value() - 1](Workbench& workbench, const Progress& progress,
                                                    const WorkerLink::Post& post) {
        post([this, run, row, tokens = exampleTokens(workbench, *run, model, row, progress)] {
            m_tokens->showTokens(tokens);
            m_summary->setText(tr("Labelled %1, in the %2 split · %3 tokens, %4 read")
                                   .arg(qt(className(run->request, run->data.examples[row].label)),
                                        qt(nameOf(run->split[row])))
                                   .arg(tokens.size())
                                   .arg(std::ranges::count(tokens, true, &FedToken::read)));
        });
    };
    m_link.request(Channel::Tokens, Urgency::Interactive, work);
}

} // namespace headway
