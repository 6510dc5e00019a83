#include "widgets/panels/embeddings/model_bar.h"

#include "core/hub/model_list.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/source_pickers.h"

#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

namespace headway {

ComparedModelsBar::ComparedModelsBar(WorkerLink& link, EmbeddingFlow& flow)
    : m_flow(flow), m_button(emboldened(named(new QPushButton, tr("Show words"), {}))) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(4);
    for (const QString& name : {tr("First model"), tr("Second model"), tr("Third model")}) {
        const bool first = m_pickers.empty();
        auto* picker = new EncoderPicker(
            name, first ? tr("The encoder that the others are aligned to: a hub name or a folder")
                        : tr("Another encoder, such as one that you trained. It may stay empty"));
        picker->lineEdit()->setPlaceholderText(tr("none"));
        auto* browse =
            named(new QToolButton, tr("%1's folder").arg(name), tr("Choose a model's folder"));
        browse->setText("…");
        addLabelled(*row, first ? tr("Compare") : tr("with"), picker);
        row->addWidget(browse);
        connect(browse, &QToolButton::clicked, picker, &EncoderPicker::chooseFolder);
        connect(picker->lineEdit(), &QLineEdit::returnPressed, this, &ComparedModelsBar::start);
        m_pickers.push_back(picker);
    }
    row->addSpacing(8);
    row->addWidget(m_button);
    row->addStretch();

    connect(m_button, &QPushButton::clicked, this,
            [this] { m_flow.working() ? m_flow.stop() : start(); });
    connect(&link, &WorkerLink::started, this, &ComparedModelsBar::refreshButton);
    connect(&link, &WorkerLink::ended, this, &ComparedModelsBar::refreshButton);
    connect(&flow, &EmbeddingFlow::modelsChanged, this, [this] {
        if (const EmbedRunPtr& run = m_flow.run()) {
            QStringList names;
            for (const ComparedModel& model : run->request.models) {
                names.append(qt(model.choice.name));
            }
            setModels(names);
        }
    });
    setModels({defaultEncoder});
    refreshButton();
}

void ComparedModelsBar::setModels(const QStringList& names) {
    for (int model = 0; model < std::ssize(m_pickers); ++model) {
        m_pickers[model]->setEditText(names.value(model));
    }
}

void ComparedModelsBar::start() {
    std::vector<std::string> names;
    for (const EncoderPicker* picker : m_pickers) {
        if (!picker->modelName().empty()) {
            names.push_back(picker->modelName());
        }
    }
    m_flow.showModels(names);
}

void ComparedModelsBar::refreshButton() {
    const bool busy = m_flow.working();
    m_button->setText(busy ? tr("Stop") : tr("Show"));
    m_button->setToolTip(busy ? tr("Stop reading. The words that were read are kept")
                              : tr("Map the words in these models, downloading them if need be"));
}

} // namespace headway
