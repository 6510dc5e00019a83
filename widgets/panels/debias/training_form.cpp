#include "widgets/panels/debias/training_form.h"

#include "core/base/names.h"
#include "widgets/controls/choice_box.h"
#include "widgets/controls/elided_label.h"
#include "widgets/controls/rows.h"
#include "widgets/controls/seed_box.h"
#include "widgets/panels/debias/pairs_picker.h"
#include "widgets/panels/source_pickers.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QToolButton>

#include <cmath>

namespace headway {
namespace {

template <typename T>
std::function<T&(TrainRequest&)> inRecipe(T MabelRecipe::*member) {
    return [member](TrainRequest& request) -> T& { return request.recipe.*member; };
}

template <typename T>
std::function<T&(TrainRequest&)> inRequest(T TrainRequest::*member) {
    return [member](TrainRequest& request) -> T& { return request.*member; };
}

QToolButton* folderButton(const QString& name, const QString& tooltip) {
    auto* button = named(new QToolButton, name, tooltip);
    button->setText(TrainingForm::tr("Folder…"));
    return button;
}

} // namespace

TrainingForm::TrainingForm(TrainingFlow& flow) : m_flow(flow), m_grid(new QGridLayout(this)) {
    m_grid->setContentsMargins({});
    m_grid->setColumnStretch(1, 1);
    m_grid->setColumnStretch(3, 1);
    addModel();
    addPairs();
    addLosses();
    addSchedule();
    addRunning();
    addOutput();
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
}

void TrainingForm::addModel() {
    auto* model = new EncoderPicker(
        tr("Base model"), tr("The encoder to start from: a Hugging Face name or a folder, of the "
                             "BERT, RoBERTa or DistilBERT family. It is left as it is."));
    model->lineEdit()->setPlaceholderText(defaultEncoder);
    QToolButton* folder = folderButton(tr("Choose base folder"), tr("Choose a model's folder"));
    placeWide(tr("Model"), {model, folder});
    connect(folder, &QToolButton::clicked, model, &ModelPicker::chooseFolder);
    connect(model, &QComboBox::editTextChanged, this, [this, model] {
        m_flow.edit([&](TrainRequest& controls) {
            if (controls.model.name != model->modelName()) {
                controls.model = {model->modelName(), "", controls.model.compute};
            }
        });
    });
    follow([model](TrainRequest& controls) {
        if (model->modelName() != controls.model.name) {
            model->setEditText(qt(controls.model.name));
        }
    });
}

void TrainingForm::addPairs() {
    placeWide(tr("Pairs"), {new PairsPicker(m_flow)});
    auto* summary = new ElidedLabel("Pair choice");
    summary->setToolTip(plainTooltip(tr("The Data page sets these")));
    placeWide({}, {summary});
    follow([summary](TrainRequest& controls) {
        const PairChoice& pairs = controls.pairs;
        summary->setText(qt(concat(nameOf(pairs.positives), " positives · ",
                                   pairs.words.own.empty() ? nameOf(pairs.words.list) : "own",
                                   pairs.words.names ? " words and names" : " words",
                                   pairs.limit > 0 ? concat(" · ", pairs.limit, " pairs") : "")));
    });
}

void TrainingForm::addLosses() {
    QComboBox* preset = choiceBox<TrainingPreset>(
        tr("Preset"), tr("Sets the switches below, and λ"),
        {{"MABEL", tr("Swapped pairs, and all three losses")},
         {"SimCSE", tr("The baseline: the contrastive loss alone, with no swapping")},
         {"CDA", tr("The baseline: the masked-LM loss alone, on the sentences and their swaps")}},
        [this](TrainingPreset chosen) { m_flow.choosePreset(chosen); });
    preset->setPlaceholderText(tr("Custom"));
    QComboBox* losses = choiceBox<LossRecipe>(
        tr("Recipe"), tr("MABEL's code and its paper state different losses"),
        {{tr("Released"), tr("As the authors' code has them, which made their checkpoints")},
         {tr("Paper"), tr("As the paper has them, with a far weaker alignment loss")}},
        [this](LossRecipe chosen) {
            m_flow.edit([=](TrainRequest& controls) { controls.recipe.losses = chosen; });
        });
    place(preset);
    place(losses);
    follow([preset, losses](TrainRequest& controls) {
        const MabelRecipe& recipe = controls.recipe;
        preset->setCurrentIndex(recipe.preset() ? static_cast<int>(*recipe.preset()) : -1);
        losses->setCurrentIndex(static_cast<int>(recipe.losses));
    });
    placeWide(
        tr("Losses"),
        {makeSwitch(tr("Contrastive"), tr("Each premise picks its hypothesis from the batch"),
                    inRecipe(&MabelRecipe::contrastive)),
         makeSwitch(tr("Alignment"), tr("A pair is as similar as its swapped copy; needs Swaps"),
                    inRecipe(&MabelRecipe::alignment)),
         makeSwitch(tr("MLM"), tr("Masked-LM, which keeps the model's language ability"),
                    inRecipe(&MabelRecipe::mlm)),
         makeSwitch(tr("Swaps"), tr("Train on each pair's swapped copy too"),
                    inRecipe(&MabelRecipe::swaps))});
    QWidget* alpha = makeNumber(tr("Alignment α"), tr("The weight of the alignment loss"),
                                inRecipe(&MabelRecipe::alpha));
    QWidget* lambda = makeNumber(tr("MLM λ"), tr("The weight of the masked-LM loss"),
                                 inRecipe(&MabelRecipe::lambda));
    place(alpha);
    place(lambda);
    follow([alpha, lambda](TrainRequest& controls) {
        alpha->setEnabled(controls.recipe.alignment);
        lambda->setEnabled(controls.recipe.mlm);
    });
    place(makeNumber(tr("Temperature"), tr("Cosines are divided by it"),
                     inRecipe(&MabelRecipe::temperature)));
}

void TrainingForm::addSchedule() {
    place(makeNumber(tr("Learning rate"), tr("At the start; it falls linearly to 0"),
                     inRecipe(&MabelRecipe::learningRate)));
    place(makeCount(tr("Epochs"), tr("Passes over the pairs"), {}, inRecipe(&MabelRecipe::epochs)));
    place(makeCount(tr("Batch"), tr("Pairs in a step. The paper has 128; 32 suits little data."),
                    {}, inRecipe(&MabelRecipe::batch)));
    place(makeCount(tr("Max tokens"), tr("Longer sentences lose their end"), {},
                    inRecipe(&MabelRecipe::maxTokens)));
    place(makeCount(tr("Max steps"), tr("End early, after so many steps"), tr("All"),
                    inRecipe(&MabelRecipe::maxSteps)));
}

void TrainingForm::addRunning() {
    place(makeCount(tr("Save every"),
                    tr("Steps between checkpoints. Auto spreads four over the run."), tr("Auto"),
                    inRequest(&TrainRequest::checkpointSteps)));
    place(makeCount(tr("Pass tokens"),
                    tr("The most tokens held at once. Fewer need less memory, and give the same "
                       "result but for rounding. Auto is about 2 GB of them."),
                    tr("Auto"), inRequest(&TrainRequest::passTokens)));
    QComboBox* precision = choiceBox<Precision>(
        tr("Precision"), tr("Of the matrix products. It starts as this processor's fastest."),
        {{"float32", tr("The most exact")},
         {"bfloat16", tr("Fastest on processors that have it, and slow on others")},
         {"int16", tr("For processors with AVX2 and no bfloat16")}},
        [this](Precision chosen) {
            m_flow.edit([=](TrainRequest& controls) { controls.model.compute.precision = chosen; });
        });
    auto* seed =
        named(new SeedBox, tr("Seed"), tr("Decides the batches, the dropout and the masks"));
    place(precision);
    place(seed);
    connect(seed, &QSpinBox::valueChanged, this, [this, seed] {
        m_flow.edit([=](TrainRequest& controls) { controls.seed = seed->seed(); });
    });
    follow([precision, seed](TrainRequest& controls) {
        precision->setCurrentIndex(static_cast<int>(controls.model.compute.precision));
        seed->setSeed(controls.seed);
    });
}

void TrainingForm::addOutput() {
    auto* out = named(new QLineEdit, tr("Output folder"),
                      tr("A new or empty folder for the trained model, or one with a checkpoint "
                         "of this same training. Left empty, a new one is made in %1.")
                          .arg(qt(TrainingFlow::modelsFolder())));
    out->setPlaceholderText(tr("A new folder, named for the model"));
    QToolButton* folder = folderButton(tr("Choose output folder"), tr("Choose or make a folder"));
    placeWide(tr("Output"), {out, folder});
    placeWide({}, {makeSwitch(tr("Score each checkpoint"),
                              tr("Measure bias and language ability on StereoSet's development "
                                 "split, before training and at each checkpoint"),
                              inRequest(&TrainRequest::scores))});
    connect(folder, &QToolButton::clicked, this, [this, out] {
        const QString chosen =
            QFileDialog::getExistingDirectory(this, tr("Choose an empty folder"));
        out->setText(chosen.isEmpty() ? out->text() : chosen);
    });
    connect(out, &QLineEdit::textChanged, this, [this](const QString& text) {
        m_flow.edit([&](TrainRequest& controls) { controls.out = text.trimmed().toStdString(); });
    });
    follow([out](TrainRequest& controls) {
        if (out->text().trimmed() != qt(controls.out)) {
            out->setText(qt(controls.out));
        }
    });
}

QWidget* TrainingForm::makeSwitch(const QString& name, const QString& tooltip,
                                  const Setting<bool>& setting) {
    auto* box = named(new QCheckBox(name), name, tooltip);
    connect(box, &QCheckBox::clicked, this, [this, setting](bool on) {
        m_flow.edit([&](TrainRequest& controls) { setting(controls) = on; });
    });
    follow([box, setting](TrainRequest& controls) { box->setChecked(setting(controls)); });
    return box;
}

QWidget* TrainingForm::makeCount(const QString& name, const QString& tooltip, const QString& zero,
                                 const Setting<int>& setting) {
    auto* box = named(new QSpinBox, name, tooltip);
    box->setRange(zero.isEmpty() ? 1 : 0, 9'999'999);
    box->setSpecialValueText(zero);
    connect(box, &QSpinBox::valueChanged, this, [this, setting](int value) {
        m_flow.edit([&](TrainRequest& controls) { setting(controls) = value; });
    });
    follow([box, setting](TrainRequest& controls) {
        if (box->value() != setting(controls)) {
            const QSignalBlocker quiet(box);
            box->setValue(setting(controls));
        }
    });
    return box;
}

QWidget* TrainingForm::makeNumber(const QString& name, const QString& tooltip,
                                  const Setting<double>& setting) {
    auto* edit = named(new QLineEdit, name, tooltip);
    edit->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    const auto typed = [edit]() -> std::optional<double> {
        bool valid = false;
        const double value = edit->text().replace(',', '.').toDouble(&valid);
        return valid && std::isfinite(value) ? std::optional(value) : std::nullopt;
    };
    const auto show = [edit, typed, setting](TrainRequest& controls) {
        if (typed() != setting(controls)) {
            edit->setText(QString::number(setting(controls), 'g', QLocale::FloatingPointShortest));
        }
    };
    connect(edit, &QLineEdit::textEdited, this, [this, typed, setting] {
        m_flow.edit([&](TrainRequest& controls) {
            setting(controls) = typed().value_or(setting(controls));
        });
    });
    // What is not a number gives way to the value in force.
    connect(edit, &QLineEdit::editingFinished, this, [this, show] {
        TrainRequest controls = m_flow.controls();
        show(controls);
    });
    follow(show);
    return edit;
}

void TrainingForm::place(QWidget* control) {
    auto* label = new QLabel(control->accessibleName());
    label->setToolTip(control->toolTip());
    m_grid->addWidget(label, m_halves / 2, m_halves % 2 * 2);
    m_grid->addWidget(control, m_halves / 2, m_halves % 2 * 2 + 1);
    ++m_halves;
}

void TrainingForm::placeWide(const QString& label, const std::vector<QWidget*>& controls) {
    auto* row = new QHBoxLayout;
    for (QWidget* control : controls) {
        row->addWidget(control);
    }
    row->setStretch(0, controls.size() <= 2 ? 1 : 0);
    m_grid->addWidget(new QLabel(label), m_halves / 2, 0);
    m_grid->addLayout(row, m_halves / 2, 1, 1, 3);
    m_halves += 2;
}

void TrainingForm::follow(const std::function<void(TrainRequest&)>& show) {
    const auto refresh = [this, show] {
        TrainRequest controls = m_flow.controls();
        show(controls);
    };
    connect(&m_flow, &TrainingFlow::controlsChanged, this, refresh);
    refresh();
}

} // namespace headway
