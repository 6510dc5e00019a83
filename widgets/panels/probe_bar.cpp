#include "widgets/panels/probe_bar.h"

#include "core/base/format.h"
#include "core/model/memory_need.h"
#include "core/model/spec.h"
#include "widgets/controls/choice_box.h"
#include "widgets/controls/rows.h"
#include "widgets/controls/seed_box.h"
#include "widgets/machine_settings.h"
#include "widgets/panels/activity_bar.h"
#include "widgets/panels/import_dialog.h"
#include "widgets/panels/probe_options.h"
#include "widgets/panels/settings_dialog.h"
#include "widgets/panels/source_pickers.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

namespace headway {
namespace {

QComboBox* precisionBox() {
    return choiceBox<Precision>(
        ProbeBar::tr("Probe precision"),
        ProbeBar::tr("The number type of the model's matrices, for the next probe and all that is "
                     "steered by it. It starts as this processor's fastest, until you choose"),
        {{"float32", ProbeBar::tr("Agrees with transformers")},
         {"bfloat16",
          ProbeBar::tr("Half the memory. Faster only on processors that have bfloat16")},
         {"int16", ProbeBar::tr("Faster on processors with AVX2 and no bfloat16, and more exact "
                                "than bfloat16")},
         {"int8", ProbeBar::tr("8-bit weights: the least memory and the fastest answers, but the "
                               "least exact. For the device cpu only, and not for training")}},
        rememberPrecision);
}

} // namespace

ProbeBar::ProbeBar(WorkerLink& link, Selection& selection)
    : m_link(link), m_model(new ModelPicker), m_data(new DataPicker), m_precision(precisionBox()),
      m_settings(named(new QToolButton, tr("Settings"), {})),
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
    row->addWidget(m_settings);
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
    connect(m_precision, &QComboBox::currentIndexChanged, this, &ProbeBar::refreshSettingsButton);
    connect(this, &ProbeBar::planChanged, this, &ProbeBar::refreshSettingsButton);
    connect(m_settings, &QToolButton::clicked, this, &ProbeBar::openSettings);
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
        } else {
            setPrecision(machineSettings().startingPrecision());
        }
    });
    setPrecision(machineSettings().startingPrecision());
    refreshSettingsButton();
    refreshButton();
    listModels();
}

void ProbeBar::start() {
    if (!m_link.busy(Channel::Probe)) {
        ProbeRequest request{{m_model->modelName(), "", {precision()}},
                             m_data->sources(),
                             m_seed->seed(),
                             m_columns[m_data->sources()]};
        m_options->fill(request);
        emit probeRequested(onThisMachine(request));
    }
}

QString ProbeBar::plan() const {
    const QString availability = m_model->availability();
    const QString credit = m_data->credit();
    return tr("Model: %1%2.\nData: %3.%4")
        .arg(qt(m_model->modelName()), availability.isEmpty() ? "" : ", " + availability,
             m_data->currentText(), credit.isEmpty() ? "" : " " + credit);
}

void ProbeBar::openSettings() {
    auto* dialog = new SettingsDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, before = machineSettings()] {
        const Precision wanted = machineSettings().startingPrecision();
        if (wanted != before.startingPrecision()) {
            setPrecision(wanted);
        }
        emit planChanged();
    });
    dialog->open();
}

Precision ProbeBar::precision() const {
    return static_cast<Precision>(m_precision->currentIndex());
}

void ProbeBar::setPrecision(Precision precision) {
    m_precision->setCurrentIndex(static_cast<int>(precision));
}

void ProbeBar::refreshSettingsButton() {
    const MachineSettings settings = machineSettings();
    m_settings->setText(plainMenuText(qt(settings.device)));
    QStringList lines{tr("Choose the device, the threads and a memory budget (Ctrl+,)")};
    if (const auto need = memoryNeedOnDisk(m_model->modelName(), precision())) {
        lines.append(tr("In %1, this model needs about %2 of memory.")
                         .arg(m_precision->currentText(), qt(byteSize(need->total))));
    }
    if (!settings.memoryBudget.empty()) {
        lines.append(tr("The budget is %1.").arg(qt(settings.memoryBudget)));
    }
    m_settings->setToolTip(plainTooltip(lines.join('\n')));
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

void ProbeBar::setModel(const Path& folder) {
    m_model->setEditText(qt(folder));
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
    setPrecision(request.model.compute.precision);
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
