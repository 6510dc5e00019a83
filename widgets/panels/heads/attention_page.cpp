#include "widgets/panels/heads/attention_page.h"

#include "core/base/format.h"
#include "widgets/controls/choice_box.h"
#include "widgets/controls/elided_label.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/activity_bar.h"
#include "widgets/panels/token_view.h"
#include "widgets/plots/attention_plot.h"

#include <QMouseEvent>
#include <QSpinBox>

#include <algorithm>

namespace headway {

AttentionPage::AttentionPage(WorkerLink& link, Selection& selection)
    : DetailPage(link, selection),
      m_source(choiceBox<Source>(
          tr("Attended text"), tr("The text that the unsteered model reads"),
          {{tr("the prompt"),
            tr("With its baseline answer. While there is no prompt, an example is shown")},
           {tr("an example"), tr("One of the probed texts")}},
          [this](Source /*source*/) { refresh(); })),
      m_example(named(new QSpinBox, tr("Attended example"), tr("The example's place in the data"))),
      m_query(
          named(new QSpinBox, tr("Attending token"),
                tr("The position of the token whose attention tints the text. Or click a token"))),
      m_summary(new ElidedLabel("Attention summary")), m_plot(new AttentionPlot),
      m_tokens(named(new TokenView({}), tr("Attended tokens"),
                     tr("The brighter a token, the more the underlined one attends to it"))) {
    m_example->setKeyboardTracking(false);
    auto* views = new QHBoxLayout;
    views->addWidget(m_plot, 1);
    views->addWidget(m_tokens, 1);
    auto* controls = new QHBoxLayout;
    addLabelled(*controls, tr("Text"), m_source);
    controls->addWidget(m_example);
    addLabelled(*controls, tr("From token"), m_query);
    controls->addWidget(new ActivityBar(tr("Attention progress"), link, {Channel::HeadDetail}), 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addLayout(views, 1);
    layout->addWidget(m_summary);
    layout->addLayout(controls);

    m_tokens->viewport()->installEventFilter(this);
    connect(m_example, &QSpinBox::valueChanged, this, [this] { refresh(); });
    connect(m_query, &QSpinBox::valueChanged, this, &AttentionPage::showQuery);
    connect(m_plot, &AttentionPlot::queryPicked, m_query, &QSpinBox::setValue);
    connect(&selection, &Selection::generationChanged, this, [this] { refresh(); });
    connect(&selection, &Selection::loaded, this, [this, &selection] {
        const QSignalBlocker quiet(m_example);
        // An encoder has no prompt.
        m_source->setEnabled(selection.probes() && !selection.probes()->ofEncoder);
        if (selection.probes() && !m_source->isEnabled()) {
            m_source->setCurrentIndex(static_cast<int>(Source::Example));
        }
        m_example->setRange(
            1, selection.probes() ? static_cast<int>(selection.probes()->data.examples.size()) : 1);
    });
}

void AttentionPage::showExample(std::int64_t row) {
    m_source->setCurrentIndex(static_cast<int>(Source::Example));
    m_example->setValue(static_cast<int>(row) + 1);
    refresh();
}

bool AttentionPage::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::MouseButtonPress && !m_tokens->tokens().empty()) {
        m_query->setValue(
            static_cast<int>(m_tokens->tokenAt(static_cast<QMouseEvent*>(event)->pos())));
    }
    return QWidget::eventFilter(watched, event);
}

AttendedText AttentionPage::settings() const {
    const ViewState& view = selection().view();
    if (static_cast<Source>(m_source->currentIndex()) == Source::Example ||
        selection().probes()->ofEncoder || trimmed(view.prompt).empty()) {
        return {.row = m_example->value() - 1};
    }
    return currentText(view, selection().generation());
}

WorkerLink::Work AttentionPage::start(const ProbeRunPtr& run, HeadId head,
                                      const AttendedText& text) {
    m_example->setVisible(text.row.has_value());
    m_plot->setContent({});
    m_tokens->showWeights({}, 0);
    m_summary->clear();
    return [=, this, model = selection().probedModel()](
               Workbench& workbench, const Progress& progress, const WorkerLink::Post& post) {
        post([this, attention = headAttention(workbench, *run, model, head, text, progress)] {
            present(attention);
        });
    };
}

void AttentionPage::present(const HeadAttention& attention) {
    FedTokens unmarked = attention.tokens;
    for (FedToken& token : unmarked) {
        token.read = false;
    }
    // From head to head on one text, the token stays.
    const bool isNewText = unmarked != m_tokens->tokens();
    m_tokens->showTokens(unmarked);
    m_plot->setContent(attention);
    const QSignalBlocker quiet(m_query);
    m_query->setMaximum(static_cast<int>(unmarked.size()) - 1);
    if (isNewText) {
        m_query->setValue(m_query->maximum());
    }
    showQuery();
}

void AttentionPage::showQuery() {
    const HeadAttention& attention = m_plot->content();
    const int query = m_query->value();
    if (query >= std::ssize(attention.tokens)) {
        return;
    }
    const std::span<const float> weights = attention.weights.row(query);
    std::vector<float> brightness(weights.size());
    std::ranges::transform(weights, brightness.begin(), AttentionPlot::brightness);
    m_tokens->showWeights(brightness, query);
    m_plot->setQuery(query);
    const auto most = static_cast<int>(std::ranges::max_element(weights) - weights.begin());
    m_summary->setText(tr("Its largest weight: %1").arg(m_plot->describe(query, most)));
}

} // namespace headway
