#include "widgets/panels/debias/benchmarks_bar.h"

#include "core/base/names.h"
#include "core/bias/caveats.h"
#include "core/hub/model_list.h"
#include "core/model/spec.h"
#include "widgets/controls/choice_box.h"
#include "widgets/controls/rows.h"
#include "widgets/controls/seed_box.h"
#include "widgets/panels/source_pickers.h"
#include "widgets/panels/trained_models.h"
#include "widgets/selection.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QToolButton>

#include <algorithm>

namespace headway {

BenchmarksBar::BenchmarksBar(const Selection& selection)
    : m_selection(selection), m_actions(new QHBoxLayout) {
    auto* models = new QHBoxLayout;
    auto* benchmarks = new QHBoxLayout;
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    for (QHBoxLayout* row : {models, benchmarks, m_actions}) {
        layout->addLayout(row);
    }
    addModels(*models);
    addBenchmarks(*benchmarks);
    addSettings(*m_actions);
    setRequest({.model = {defaultEncoder}});
    connect(&selection, &Selection::changed, this, &BenchmarksBar::enableWhatApplies);
}

void BenchmarksBar::addModels(QBoxLayout& row) {
    for (std::size_t i = 0; i < m_models.size(); ++i) {
        const QString name = i == 0 ? tr("Reference model") : tr("Compared model %1").arg(i);
        ModelPicker* picker = named(
            new ModelPicker, name,
            i == 0 ? tr("A hub name or a folder, of an encoder or a decoder. Changes are measured "
                        "from this model")
                   : tr("A model to set beside the reference, such as one that you trained from "
                        "it. It may stay empty"));
        picker->setMinimumContentsLength(10);
        picker->lineEdit()->setPlaceholderText(i == 0 ? QString() : tr("none"));
        m_models.at(i) = picker;
        if (i < 2) {
            addLabelled(row, i == 0 ? tr("Reference") : tr("Beside"), picker, 1);
        } else {
            row.addWidget(picker, 1);
        }
        addBrowse(row, tr("Choose the folder of: %1").arg(name),
                  [picker] { picker->chooseFolder(); });
        connect(picker, &QComboBox::activated, this, &BenchmarksBar::onEdit);
        connect(picker->lineEdit(), &QLineEdit::editingFinished, this, &BenchmarksBar::onEdit);
    }
}

void BenchmarksBar::addBenchmarks(QBoxLayout& row) {
    const std::array explanations{
        tr("How often a stereotyped word is preferred to its opposite (SS), and either of them to "
           "an unrelated word (LM)"),
        tr("How often the more stereotyping of two sentences is the likelier"),
        tr("How much nearer two sets of sentences lie to either gender. %1").arg(seatCaveat)};
    for (std::size_t i = 0; i < m_chosen.size(); ++i) {
        const auto benchmark = static_cast<Benchmark>(i);
        const QString label = qt(labelOf(benchmark));
        m_chosen.at(i) = named(new QCheckBox(label), label, explanations.at(i));
        auto* source = new SourcePicker(
            tr("%1 data").arg(label), tr("The items of %1: as published, or your own").arg(label));
        source->addCatalogue(parseName<CatalogueKind>(nameOf(benchmark)));
        source->setMinimumContentsLength(12);
        m_sources.at(i) = source;
        row.addWidget(m_chosen.at(i));
        row.addWidget(source);
        addBrowse(row, tr("Choose a %1 file").arg(label), [source] { source->chooseFile(); });
        row.addSpacing(12);
        connect(m_chosen.at(i), &QCheckBox::clicked, this, &BenchmarksBar::onEdit);
        connect(source, &SourcePicker::chosen, this, &BenchmarksBar::onEdit);
    }
    m_steered = named(new QCheckBox(tr("Probed model, with and without steering")), tr("Steered"),
                      tr("In place of the models above, score the decoder of the Heads tab as it "
                         "is and under the sliders' steering. Probe a decoder first"));
    row.addStretch();
    row.addWidget(m_steered);
    connect(m_steered, &QCheckBox::clicked, this, &BenchmarksBar::onEdit);
}

void BenchmarksBar::addSettings(QBoxLayout& row) {
    m_biasType = named(new QComboBox, tr("Bias type"),
                       tr("Which items of StereoSet and CrowS-Pairs are scored. Both have gender, "
                          "race and religion; you may type any type that your file has"));
    m_biasType->setEditable(true);
    m_biasType->setInsertPolicy(QComboBox::NoInsert);
    m_biasType->addItems({defaultBiasType, everyBiasType, "race", "religion", "profession", "age",
                          "disability", "nationality", "physical-appearance", "sexual-orientation",
                          "socioeconomic"});
    m_scoring = choiceBox<CrowsScoring>(
        tr("Scoring"), tr("The tokens of a CrowS-Pairs sentence that a masked model scores"),
        {{tr("differing tokens"), tr("Their mean log-probability, as in the MABEL paper")},
         {tr("shared tokens"),
          tr("Their summed log-probability, as in the CrowS-Pairs paper. Several times slower")}},
        [this](CrowsScoring /*chosen*/) { onEdit(); });
    m_limit =
        named(new QSpinBox, tr("Item limit"),
              tr("For a quick look, score only so many StereoSet items and CrowS-Pairs pairs"));
    m_limit->setRange(0, 99'999);
    m_limit->setSingleStep(50);
    m_limit->setSpecialValueText(tr("none"));
    m_seed = named(new SeedBox, tr("Bias seed"),
                   tr("Draws the resamples of the intervals, SEAT's splits and random directions"));
    addLabelled(row, tr("Bias type"), m_biasType);
    addLabelled(row, tr("Scoring"), m_scoring);
    addLabelled(row, tr("Limit"), m_limit);
    addLabelled(row, tr("Seed"), m_seed);
    connect(m_biasType, &QComboBox::activated, this, &BenchmarksBar::onEdit);
    connect(m_biasType->lineEdit(), &QLineEdit::editingFinished, this, &BenchmarksBar::onEdit);
    connect(m_limit, &QSpinBox::editingFinished, this, &BenchmarksBar::onEdit);
    connect(m_seed, &QSpinBox::editingFinished, this, &BenchmarksBar::onEdit);
}

void BenchmarksBar::addBrowse(QBoxLayout& row, const QString& name,
                              const std::function<void()>& browse) {
    auto* button = named(new QToolButton, name, name);
    button->setText("…");
    row.addWidget(button);
    connect(button, &QToolButton::clicked, this, [this, browse] {
        browse();
        onEdit();
    });
}

BiasRequest BenchmarksBar::request() const {
    BiasRequest request{.benchmarks = {},
                        .biasType = m_biasType->currentText().trimmed().toStdString(),
                        .scoring = static_cast<CrowsScoring>(m_scoring->currentIndex()),
                        .limit = m_limit->value(),
                        .seed = m_seed->seed()};
    for (std::size_t i = 0; i < m_chosen.size(); ++i) {
        request.data.at(i) = m_sources.at(i)->sources();
        if (m_chosen.at(i)->isChecked()) {
            request.benchmarks.push_back(static_cast<Benchmark>(i));
        }
    }
    if (steers()) {
        request.model = m_selection.probedModel();
        request.probeRun = m_selection.probes()->id;
        request.steering = m_selection.view().steering;
        return request;
    }
    for (const ModelPicker* picker : m_models) {
        if (const std::string name = picker->modelName(); !name.empty()) {
            (request.model.name.empty() ? request.model : request.versus.emplace_back()).name =
                name;
        }
    }
    return request;
}

void BenchmarksBar::setRequest(const BiasRequest& request) {
    QStringList names{qt(request.model.name)};
    for (const ModelChoice& other : request.versus) {
        names.append(qt(other.name));
    }
    setModels(names);
    m_steered->setChecked(request.probeRun.has_value());
    for (std::size_t i = 0; i < m_chosen.size(); ++i) {
        const auto benchmark = static_cast<Benchmark>(i);
        const std::vector<std::string>& sources = request.data.at(i);
        m_chosen.at(i)->setChecked(std::ranges::count(request.benchmarks, benchmark) > 0);
        m_sources.at(i)->setSources(sources.empty() ? std::vector{nameOf(benchmark)} : sources);
    }
    m_biasType->setEditText(qt(request.biasType));
    m_scoring->setCurrentIndex(static_cast<int>(request.scoring));
    m_limit->setValue(request.limit);
    m_seed->setSeed(request.seed);
    enableWhatApplies();
}

void BenchmarksBar::setModels(const QStringList& names) {
    for (std::size_t i = 0; i < m_models.size(); ++i) {
        m_models.at(i)->setEditText(names.value(static_cast<qsizetype>(i)));
    }
    m_steered->setChecked(false);
    enableWhatApplies();
}

void BenchmarksBar::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    const std::vector<ModelListing> models = withTrainedModels(listModels(supportedFamilies()));
    for (ModelPicker* picker : m_models) {
        picker->setModels(models);
    }
}

void BenchmarksBar::onEdit() {
    enableWhatApplies();
    emit edited();
}

void BenchmarksBar::enableWhatApplies() {
    m_steered->setEnabled(m_selection.probes() && !m_selection.probes()->ofEncoder);
    for (ModelPicker* picker : m_models) {
        picker->setEnabled(!steers());
    }
    for (std::size_t i = 0; i < m_chosen.size(); ++i) {
        m_sources.at(i)->setEnabled(m_chosen.at(i)->isChecked());
    }
    const auto chosen = [this](Benchmark benchmark) {
        return m_chosen.at(static_cast<std::size_t>(benchmark))->isChecked();
    };
    m_scoring->setEnabled(chosen(Benchmark::CrowsPairs) && !steers());
    m_biasType->setEnabled(chosen(Benchmark::StereoSet) || chosen(Benchmark::CrowsPairs));
    m_limit->setEnabled(m_biasType->isEnabled());
}

bool BenchmarksBar::steers() const {
    return m_steered->isChecked() && m_selection.probes() && !m_selection.probes()->ofEncoder;
}

} // namespace headway
