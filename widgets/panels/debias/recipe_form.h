#pragma once

#include "core/tune/recipe.h"
#include "widgets/panels/debias/settings_form.h"

namespace headway {

/// The settings of a fine-tuning, in four rows.
class RecipeForm : public SettingsForm<TuningRecipe> {
    Q_OBJECT
public:
    /// With `offersReady`, 0 epochs stand for a ready classifier.
    explicit RecipeForm(bool offersReady);

    const TuningRecipe& recipe() const { return m_recipe; }
    /// Emits nothing.
    void setRecipe(const TuningRecipe& recipe);

signals:
    void edited();

private:
    TuningRecipe m_recipe;
};

} // namespace headway
