#include "widgets/panels/debias/training_form.h"

#include "widgets/panels/debias/pairs_picker.h"

namespace headway {
namespace {

template <typename T>
std::function<T&(TrainRequest&)> inRecipe(T MabelRecipe::*member) {
    return [member](TrainRequest& request) -> T& { return request.recipe.*member; };
}

} // namespace

TrainingForm::TrainingForm(TrainingFlow& flow)
    : SettingsForm([&flow] { return flow.controls(); },
                   [&flow](const Change& change) { flow.edit(change); }),
      m_flow(flow) {
    connect(&flow, &TrainingFlow::controlsChanged, this, [this] { refresh(); });
    addModel(tr("Base model"),
             tr("The encoder to start from: a Hugging Face name or a folder, of the BERT, RoBERTa "
                "or DistilBERT family. It is left as it is."),
             tr("Choose base folder"));
    addPairs();
    addLosses();
    addSchedule();
    addRunning();
    addOutput();
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
}

void TrainingForm::addPairs() {
    placeWide(tr("Pairs"), {new PairsPicker(m_flow)});
    placeWide({}, {pairsSummary(m_flow)});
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
                    member(&TrainRequest::checkpointSteps)));
    place(makeCount(tr("Pass tokens"),
                    tr("The most tokens held at once. Fewer need less memory, and give the same "
                       "result but for rounding. Auto is about 2 GB of them."),
                    tr("Auto"), member(&TrainRequest::passTokens)));
    addPrecisionAndSeed(tr("Decides the batches, the dropout and the masks"));
}

void TrainingForm::addOutput() {
    QLineEdit* out =
        makeText(tr("Output folder"),
                 tr("A new or empty folder for the trained model, or one with a checkpoint "
                    "of this same training. Left empty, a new one is made in %1.")
                     .arg(qt(TrainingFlow::modelsFolder())),
                 member(&TrainRequest::out));
    out->setPlaceholderText(tr("A new folder, named for the model"));
    placeWide(tr("Output"), {out, browseButton(out, tr("Choose output folder"), Browse::Folder)});
    placeWide({}, {makeSwitch(tr("Score each checkpoint"),
                              tr("Measure bias and language ability on StereoSet's development "
                                 "split, before training and at each checkpoint"),
                              member(&TrainRequest::scores))});
}

} // namespace headway
