#include "widgets/panels/debias/pairs_picker.h"

#include "widgets/controls/rows.h"
#include "widgets/panels/source_pickers.h"
#include "widgets/training_flow.h"

#include <QFileDialog>
#include <QToolButton>

namespace headway {

PairsPicker::PairsPicker(TrainingFlow& flow) {
    setToolTip(plainTooltip(tr("The premises and hypotheses to train on")));
    auto* picker = new SourcePicker(tr("Pairs"), tr("The premises and hypotheses to train on"));
    picker->addCatalogue(CatalogueKind::SentencePairs);
    auto* files = named(new QToolButton, tr("Choose pair files"),
                        tr("SNLI or MNLI as published, the MABEL authors' CSV, or your own pairs, "
                           "as CSV, TSV, JSONL, gzip or zip. Several files are joined."));
    files->setText(tr("Files…"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(picker, 1);
    layout->addWidget(files);

    const auto take = [&flow](const std::vector<std::string>& sources) {
        flow.edit([&](TrainRequest& controls) { controls.pairs.data = sources; });
    };
    connect(picker, &SourcePicker::chosen, this, [=] { take(picker->sources()); });
    connect(files, &QToolButton::clicked, this, [this, take] {
        std::vector<std::string> sources;
        for (const QString& file : QFileDialog::getOpenFileNames(this, tr("Choose pair files"))) {
            sources.push_back(file.toStdString());
        }
        if (!sources.empty()) {
            take(sources);
        }
    });
    const auto refresh = [picker, &flow] {
        const std::vector<std::string>& chosen = flow.controls().pairs.data;
        picker->setSources(chosen.empty() ? std::vector<std::string>{defaultPairs} : chosen);
    };
    connect(&flow, &TrainingFlow::controlsChanged, this, refresh);
    refresh();
}

} // namespace headway
