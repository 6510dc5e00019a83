#include "widgets/panels/debias/pairs_picker.h"

#include "core/base/names.h"
#include "widgets/controls/elided_label.h"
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

QWidget* pairsSummary(TrainingFlow& flow) {
    auto* summary = new ElidedLabel("Pair choice");
    summary->setToolTip(plainTooltip(PairsPicker::tr("The Data page sets these")));
    const auto refresh = [summary, &flow] {
        const PairChoice& pairs = flow.controls().pairs;
        summary->setText(qt(concat(nameOf(pairs.positives), " positives · ",
                                   pairs.words.own.empty() ? nameOf(pairs.words.list) : "own",
                                   pairs.words.names ? " words and names" : " words",
                                   pairs.limit > 0 ? concat(" · ", pairs.limit, " pairs") : "")));
    };
    QObject::connect(&flow, &TrainingFlow::controlsChanged, summary, refresh);
    refresh();
    return summary;
}

} // namespace headway
