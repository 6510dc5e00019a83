#include "widgets/panels/embeddings/map_bar.h"

#include "widgets/controls/choice_box.h"
#include "widgets/controls/rows.h"
#include "widgets/controls/seed_box.h"

#include <QLineEdit>
#include <QPushButton>

namespace headway {

WordMapBar::WordMapBar(EmbeddingFlow& flow)
    : m_flow(flow),
      m_words(named(new QLineEdit, tr("Words"),
                    tr("Enter puts them on the map. A word is read in a few short templates, and a "
                       "sentence as it is"))),
      m_kind(choiceBox<MapKind>(
          tr("Map"), tr("How the words are laid out"),
          {{tr("Gender axis"), tr("Across: each word's lean, on one scale for all the models")},
           {tr("PCA"), tr("Each model's two main directions, turned to match the first model's")},
           {tr("t-SNE"), tr("Keeps near words near. Long distances mean little")}},
          [&flow](MapKind kind) { flow.editMap([kind](MapOptions& map) { map.kind = kind; }); })),
      m_layer(named(new QComboBox, tr("Layer"),
                    tr("Whose output is read, from 0. A model with fewer layers shows its last"))),
      m_seed(named(new SeedBox, tr("Map seed"),
                   tr("Where t-SNE starts. Trust what several seeds agree on"))) {
    m_words->setPlaceholderText(tr("Add words, with commas between them, or a sentence"));
    auto* figure = named(new QPushButton(tr("Export figure…")), tr("Export figure"),
                         tr("These maps, as PNG, SVG or PDF"));
    auto* projector = named(new QPushButton(tr("Export TSV…")), tr("Export TSV"),
                            tr("This layer's vectors, for TensorFlow's Embedding Projector"));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(4);
    addLabelled(*row, tr("&Words"), m_words, 1);
    addLabelled(*row, tr("Ma&p"), m_kind);
    addLabelled(*row, tr("&Layer"), m_layer);
    addLabelled(*row, tr("Seed"), m_seed);
    row->addSpacing(8);
    row->addWidget(figure);
    row->addWidget(projector);

    connect(m_words, &QLineEdit::returnPressed, this, [this] {
        m_words->setModified(false);
        m_flow.addWords(splitTerms(m_words->text().toStdString()));
    });
    // Text that failed stays, and so does what the user has typed since.
    connect(&flow, &EmbeddingFlow::wordsAdded, this, [this] {
        if (!m_words->isModified()) {
            m_words->clear();
        }
    });
    connect(m_layer, &QComboBox::activated, this, [this](int index) {
        const auto layer = index + 1 < m_layer->count() ? std::optional(index) : std::nullopt;
        m_flow.editMap([layer](MapOptions& map) { map.layer = layer; });
    });
    connect(m_seed, &QSpinBox::valueChanged, this,
            [this] { m_flow.editMap([this](MapOptions& map) { map.seed = m_seed->seed(); }); });
    connect(figure, &QPushButton::clicked, this, &WordMapBar::figureRequested);
    connect(projector, &QPushButton::clicked, this, &WordMapBar::projectorRequested);
    connect(&flow, &EmbeddingFlow::changed, this, &WordMapBar::refresh);
    m_layer->setSizeAdjustPolicy(QComboBox::AdjustToContents);
}

void WordMapBar::refresh() {
    const MapOptions& map = m_flow.view().map;
    const int layers = m_flow.run() ? m_flow.run()->comparison.layers() : 0;
    if (m_layer->count() != layers) {
        m_layer->clear();
        for (int layer = 0; layer < layers; ++layer) {
            m_layer->addItem(layer + 1 < layers ? QString::number(layer)
                                                : tr("%1 (last)").arg(layer));
        }
    }
    m_layer->setCurrentIndex(map.layer.value_or(layers - 1));
    m_kind->setCurrentIndex(static_cast<int>(map.kind));
    if (m_seed->seed() != map.seed) {
        m_seed->setSeed(map.seed);
    }
    m_seed->setEnabled(map.kind == MapKind::Tsne);
}

} // namespace headway
