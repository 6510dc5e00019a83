#include "widgets/panels/probe_bar.h"

#include "core/model/spec.h"
#include "widgets/controls/choice_box.h"
#include "widgets/controls/rows.h"
#include "widgets/controls/seed_box.h"
#include "widgets/panels/activity_bar.h"
#include "widgets/panels/import_dialog.h"
#include "widgets/panels/probe_options.h"
#include "widgets/panels/source_pickers.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

namespace headway {

ProbeBar::ProbeBar(WorkerLink& link, Selection& selection)
    : m_link(link), m_model(new ModelPicker), m_data(new DataPicker),
      m_precision(choiceBox<Precision>(
          tr("Precision"), tr("The number type of the model's matrices"),
          {{"float32", tr("Agrees with transformers")},
           {"bfloat16", tr("Half the memory. Faster only on processors that have bfloat16")},
           {"int16",
            tr("Faster on processors with AVX2 and no bfloat16, and more exact than bfloat16")}},
          [](Precision /*precision*/) {})),
      m_seed(named(new SeedBox, tr("Split seed"),
                   tr("Decides which groups train the probes, rank the heads and test them"))),
      m_options(new ProbeOptions), m_button(emboldened(named(new QPushButton, tr("Probe"), {}))) {
    const auto browseButton = [this](const QString& name, const QString& tooltip, auto action) {
        auto* button = named(new QToolButton, name, tooltip);
        button->setText("…");
        connect(button, &QToolButton::clicked, this, action);
        return button;
    };

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(4);
    addLabelled(*row, tr("&Model"), m_model);
    row->addWidget(browseButton(tr("Model folder"), tr("Choose a model's folder"),
                                &ProbeBar::chooseModelFolder));
    row->addWidget(m_precision);
    addLabelled(*row, tr("&Data"), m_data);
    row->addWidget(browseButton(tr("Data files"),
                                tr("Import your own CSV, TSV, JSON or Parquet files"),
                                &ProbeBar::chooseDataFiles));
    QToolButton* preview =
        browseButton(tr("Preview data"), tr("Look at the data, and choose its columns and labels"),
                     [this] { importData(m_data->sources()); });
    preview->setText("▦");
    row->addWidget(preview);
    addLabelled(*row, tr("Split seed"), m_seed);
    row->addWidget(m_options);
    row->addSpacing(8);
    row->addWidget(m_button);
    row->addWidget(new ActivityBar(tr("Probe progress"), link,
                                   {Channel::Probe, Channel::SaveAs, Channel::Export}),
                   1);

    connect(m_button, &QPushButton::clicked, this,
            [this] { m_link.busy(Channel::Probe) ? m_link.cancel(Channel::Probe) : start(); });
    connect(m_model->lineEdit(), &QLineEdit::returnPressed, this, &ProbeBar::start);
    connect(m_model, &QComboBox::currentTextChanged, this, &ProbeBar::planChanged);
    connect(m_model, &QComboBox::currentTextChanged, this,
            [this, &selection] { selection.setNamedModel(m_model->modelName()); });
    connect(m_data, &QComboBox::currentIndexChanged, this, &ProbeBar::planChanged);
    connect(&link, &WorkerLink::started, this, &ProbeBar::refreshButton);
    connect(&link, &WorkerLink::ended, this, [this](Channel channel) {
        refreshButton();
        if (channel == Channel::Probe) {
            listModels();
        }
    });
    connect(&selection, &Selection::loaded, this, [this, &selection] {
        if (selection.probes()) {
            showRequest(selection.probes()->request);
        }
    });
    refreshButton();
    listModels();
}

void ProbeBar::start() {
    if (!m_link.busy(Channel::Probe)) {
        const Compute compute{static_cast<Precision>(m_precision->currentIndex())};
        ProbeRequest request{{m_model->modelName(), "", compute},
                             m_data->sources(),
                             m_seed->seed(),
                             m_columns[m_data->sources()]};
        m_options->fill(request);
        emit probeRequested(request);
    }
}

QString ProbeBar::plan() const {
    const QString availability = m_model->availability();
    const QString credit = m_data->credit();
    return tr("Model: %1%2.\nData: %3.%4")
        .arg(qt(m_model->modelName()), availability.isEmpty() ? "" : ", " + availability,
             m_data->currentText(), credit.isEmpty() ? "" : " " + credit);
}

void ProbeBar::listModels() {
    m_link.request(
        Channel::Models, Urgency::Immediate,
        [this](Workbench& /*workbench*/, const Progress& /*progress*/, const auto& post) {
            post([this, models = headway::listModels(supportedFamilies())] {
                m_model->setModels(models);
                emit planChanged();
            });
        });
}

void ProbeBar::chooseModelFolder() {
    m_model->chooseFolder();
}

void ProbeBar::chooseDataFiles() {
    std::vector<std::string> files;
    for (const QString& file : QFileDialog::getOpenFileNames(
             this, tr("Choose labelled texts"), {},
             tr("Data (*.csv *.tsv *.json *.jsonl *.ndjson *.parquet *.txt);;All files (*)"))) {
        files.push_back(file.toStdString());
    }
    if (!files.empty()) {
        importData(files);
    }
}

void ProbeBar::importData(const std::vector<std::string>& sources) {
    auto* dialog = new ImportDialog(m_link, sources, m_columns[sources], this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog, sources] {
        m_columns[sources] = dialog->columns();
        m_data->setSources(sources);
    });
    dialog->open();
}

void ProbeBar::showRequest(const ProbeRequest& request) {
    m_model->setEditText(qt(request.model.name));
    m_precision->setCurrentIndex(static_cast<int>(request.model.compute.precision));
    m_data->setSources(request.data);
    m_columns[m_data->sources()] = request.columns;
    m_seed->setSeed(request.seed);
    m_options->showRequest(request);
}

void ProbeBar::refreshButton() {
    const bool busy = m_link.busy(Channel::Probe);
    m_button->setText(busy ? tr("Cancel") : tr("Probe"));
    m_button->setToolTip(busy ? tr("Stop probing. A download resumes next time")
                              : tr("Find the heads that tell true from false (Ctrl+R)"));
}

} // namespace headway
