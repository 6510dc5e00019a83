#include "widgets/panels/debias/recipe_form.h"

namespace headway {

RecipeForm::RecipeForm(bool offersReady)
    : SettingsForm([this] { return m_recipe; },
                   [this](const Change& change) {
                       change(m_recipe);
                       refresh();
                       emit edited();
                   }) {
    place(makeCount(
        tr("Epochs"),
        tr("Passes over the rows. The one that does best on the selecting rows is kept.") +
            (offersReady ? tr(" With 0, the model is a ready classifier.") : QString()),
        offersReady ? tr("0: ready") : QString(), member(&TuningRecipe::epochs)));
    place(makeCount(tr("Max tokens"), tr("Of a text or a pair. The longer side loses its end."), {},
                    member(&TuningRecipe::maxTokens)));
    const std::array ofTraining{
        makeCount(tr("Row budget"), tr("Train on a seeded sample of only so many rows"), tr("All"),
                  member(&TuningRecipe::rows)),
        makeCount(tr("Batch"), tr("Rows in a step"), {}, member(&TuningRecipe::batch)),
        makeNumber(
            tr("Learning rate"),
            tr("At its peak; it falls linearly to 0. Left empty, it is 2e-5, or 1e-3 if frozen."),
            member(&TuningRecipe::learningRate), tr("The usual")),
        makeNumber(tr("Warm-up"), tr("The share of the steps over which the rate first rises"),
                   member(&TuningRecipe::warmup))};
    QWidget* frozen =
        makeSwitch(tr("Freeze the encoder"), tr("Train the new head alone, which is far faster"),
                   member(&TuningRecipe::frozen));
    for (QWidget* control : ofTraining) {
        place(control);
    }
    placeWide({}, {frozen});
    follow([ofTraining, frozen](TuningRecipe& recipe) {
        for (QWidget* control : ofTraining) {
            control->setEnabled(recipe.epochs > 0);
        }
        frozen->setEnabled(recipe.epochs > 0);
    });
}

void RecipeForm::setRecipe(const TuningRecipe& recipe) {
    m_recipe = recipe;
    refresh();
}

} // namespace headway
