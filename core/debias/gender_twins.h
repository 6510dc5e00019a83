#pragma once

#include "core/debias/training_row.h"
#include "core/debias/word_list.h"
#include "core/model/encoder_model.h"

namespace headway {

/// A gendered sentence and its swapped copy, as a model reads them.
using Twin = std::array<TokenIds, 2>;

struct GenderTwins {
    /// In an order that does not depend on the rows'. No sentence is in two of them.
    std::vector<Twin> twins;
    std::vector<std::string> notes; ///< What was cut or left out, with counts.
};

/// The distinct sentences of `rows` that swapping changed. With `labelling`, each twin is a female
/// sentence and then a male one, and a sentence with that list's words of both genders, or of
/// neither, is left out.
GenderTwins genderTwins(const EncoderModel& model, const std::vector<TrainingRow>& rows,
                        const std::optional<WordChoice>& labelling, const Progress& progress);

} // namespace headway
