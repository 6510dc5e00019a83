#pragma once

#include "core/debias/recipe.h"
#include "core/debias/training_row.h"
#include "core/model/encoder_model.h"

namespace headway {

struct TrainingText {
    TokenIds ids;
    /// Draws the text's dropout; empty for none. All texts of a batch have one, or none has.
    std::optional<std::uint64_t> dropoutKey{};
    /// For MLM: the picked positions, and what was there.
    std::vector<MaskedTarget> targets{};
};

/// One step's m rows.
struct MabelBatch {
    /// The m premises, their swapped copies, the m hypotheses, and theirs. A recipe that does not
    /// swap has no copies.
    std::vector<TrainingText> sentences;
    /// The same sentences, masked. Those with no token picked add nothing and are left out.
    std::vector<TrainingText> masked;
};

/// The batches of a training. Each depends on the seed and its number alone, so a resumed training
/// needs no state of a generator. It refers to its arguments, which must outlive it.
class MabelBatches {
public:
    MabelBatches(const EncoderModel& model, const std::vector<TrainingRow>& rows,
                 const MabelRecipe& recipe, std::uint64_t seed);

    /// `step` counts from 0.
    MabelBatch at(std::int64_t step);
    /// Of the rows, whatever their order.
    std::string fingerprint() const;

private:
    TokenIds encode(const std::string& sentence) const;

    const EncoderModel& m_model;
    const MabelRecipe& m_recipe;
    std::uint64_t m_seed;
    std::vector<const TrainingRow*> m_sorted;
    std::int64_t m_epoch = -1;
    std::vector<const TrainingRow*> m_shuffled; ///< For m_epoch.
    TokenId m_mask = 0;
    TokenIds m_special; ///< What is never picked.
};

} // namespace headway
