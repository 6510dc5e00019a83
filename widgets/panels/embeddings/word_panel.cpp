#include "widgets/panels/embeddings/word_panel.h"

#include "widgets/controls/elided_label.h"
#include "widgets/controls/number_slider.h"
#include "widgets/controls/result_table_view.h"
#include "widgets/controls/rows.h"

#include <QComboBox>
#include <QHeaderView>
#include <QPushButton>

#include <algorithm>

namespace headway {

WordPanel::WordPanel(WorkerLink& link, EmbeddingFlow& flow)
    : m_link(link), m_flow(flow),
      m_word(named(new QComboBox, tr("Selected word"),
                   tr("The word whose lean and neighbours are listed. Clicking one on a map does "
                      "the same"))),
      m_find(named(new QPushButton(tr("Find neighbours")), tr("Find neighbours"),
                   tr("Each model reads %1 common words once, which may take a minute")
                       .arg(neighbourVocabulary().size()))),
      m_remove(named(new QPushButton(tr("Remove")), tr("Remove word"),
                     tr("Take this word of yours off the map"))),
      m_blend(named(new NumberSlider(tr("Blend"), 5, 0), tr("Blend"),
                    tr("Mixes the weights of the first and the last model, and shows the mix in "
                       "the last panel. The number is the last model's share, in percent"))),
      m_blendState(new ElidedLabel(tr("Blend state"))),
      m_table(named(new ResultTableView, tr("Neighbours"),
                    tr("Lean: the cosine with the gender axis, positive toward the female terms, "
                       "with a 95% interval over their pairs. Neighbours are found in each model's "
                       "own space, not on the map"))) {
    m_word->setPlaceholderText(tr("Click a word"));
    m_word->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_word->setMinimumContentsLength(16);
    m_blend->setRange(0, 100, 0, 100);
    m_blend->setFixedWidth(fontMetrics().averageCharWidth() * 42);
    m_table->horizontalHeader()->setStretchLastSection(true);
    m_table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    addLabelled(*row, tr("&Neighbours of"), m_word);
    row->addWidget(m_find);
    row->addWidget(m_remove);
    m_blendState->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    row->addWidget(m_blendState, 1);
    addLabelled(*row, tr("&Blend %"), m_blend);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addLayout(row);
    column->addWidget(m_table);

    connect(m_word, &QComboBox::activated, this,
            [this](int index) { m_flow.askForNeighbours(m_listed[index].text); });
    connect(m_find, &QPushButton::clicked, this,
            [this] { m_flow.askForNeighbours(m_flow.view().word); });
    connect(m_remove, &QPushButton::clicked, &flow, &EmbeddingFlow::removeSelectedWord);
    connect(m_blend, &NumberSlider::edited, this,
            [this](double percent) { m_flow.setBlend(qRound(percent)); });
    const auto refresh = [this] {
        if (m_flow.run()) {
            listWords();
            showWord();
            showBlend();
        }
    };
    connect(&flow, &EmbeddingFlow::changed, this, refresh);
    connect(&link, &WorkerLink::started, this, refresh);
    connect(&link, &WorkerLink::ended, this, refresh);
}

void WordPanel::listWords() {
    Terms terms = m_flow.run()->comparison.terms;
    std::sort(terms.begin(), terms.end(),
              [](const Term& a, const Term& b) { return a.text < b.text; });
    if (terms != m_listed) {
        m_listed = terms;
        m_word->clear();
        for (const Term& term : terms) {
            m_word->addItem(qt(term.text).left(80));
        }
    }
}

void WordPanel::showWord() {
    const std::string& word = m_flow.view().word;
    const auto term = std::ranges::find(m_listed, word, &Term::text);
    const bool selected = term != m_listed.end();
    m_word->setCurrentIndex(selected ? static_cast<int>(term - m_listed.begin()) : -1);
    m_remove->setVisible(selected && term->group == WordGroup::Typed);

    const std::vector<TermReading>& readings = m_flow.readings();
    const bool unread = std::any_of(readings.begin(), readings.end(),
                                    [](const auto& reading) { return reading.neighbours.empty(); });
    m_find->setVisible(unread && !m_link.busy(Channel::Neighbours) &&
                       !m_link.busy(Channel::Vocabulary));

    ResultTable table = neighboursTable(word, readings);
    for (std::size_t model = 0; model < readings.size(); ++model) {
        if (readings[model].neighbours.empty() && !m_link.busy(Channel::Neighbours)) {
            const QString next =
                m_link.busy(Channel::Vocabulary)
                    ? tr("Reading the vocabulary, after any training or evaluation under way…")
                    : tr("Press Find neighbours.");
            table.rows[model].back() = {next.toStdString()};
        }
    }
    // The maps keep their height when a word is selected.
    for (const std::string& label : m_flow.run()->comparison.labels) {
        if (readings.empty()) {
            table.rows.push_back({{label}, {}, {tr("Click a word on a map.").toStdString()}});
        }
    }
    if (m_flow.view().blend != 100 && !table.rows.empty()) {
        table.rows.back().front().text += tr(" (100%, not the blend)").toStdString();
    }
    if (table != m_table->sortedTable()) {
        m_table->setTable(table);
        m_table->setFixedHeight(m_table->horizontalHeader()->sizeHint().height() +
                                m_table->verticalHeader()->length() + 2 * m_table->frameWidth());
    }
}

void WordPanel::showBlend() {
    m_blend->setEnabled(m_flow.run()->mayBlend());
    m_blend->setValue(m_flow.view().blend);
    m_blendState->setText(blendState());
}

QString WordPanel::blendState() const {
    const EmbedRun& run = *m_flow.run();
    const int percent = m_flow.view().blend;
    if (!run.mayBlend()) {
        return tr("A blend needs a first and a last model of one shape");
    }
    if (percent == 100 || !m_flow.maps()) {
        return tr("Drag from %1 back to %2")
            .arg(qt(run.comparison.labels.back()), qt(run.comparison.labels.front()));
    }
    if (!m_flow.maps()->blendAt(percent / 100.0).interpolated) {
        return tr("Read with the blended weights");
    }
    if (!m_flow.canRefineBlend()) {
        return tr("Interpolated between stored blends: the models are not on this machine");
    }
    return m_link.busy(Channel::Blend) ? tr("Interpolated, while the real blend is being read")
                                       : tr("Interpolated between the nearest real blends");
}

} // namespace headway
