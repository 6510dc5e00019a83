#include "widgets/panels/debias/compare_offers.h"

#include "widgets/controls/rows.h"

#include <QPushButton>

namespace headway {

CompareOffers::CompareOffers() {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    const auto offer = [&](const QString& name, const QString& tooltip, auto signal) {
        auto* button = named(new QPushButton(name), name, tooltip);
        row->addWidget(button);
        connect(button, &QPushButton::clicked, this,
                [this, signal] { emit(this->*signal)(m_models); });
    };
    offer(tr("Compare in Benchmarks"), tr("Measure the base and the new model side by side"),
          &CompareOffers::benchmarksRequested);
    offer(tr("Compare in Embeddings"), tr("See how the words have moved from the base model"),
          &CompareOffers::embeddingsRequested);
}

} // namespace headway
