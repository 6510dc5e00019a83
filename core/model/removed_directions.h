#pragma once

#include "core/model/encoder_model.h"

// Directions that a model projects out of all its final states.

namespace headway {

int removedDirectionCount(const EncoderModel& model);

/// Writes the weights of `base` in float32, with `directions` [k, D] removed besides its own. The
/// projection is also folded into the layers that read the final states, for other tools.
void writeWithoutDirections(const EncoderModel& base, const Array& directions, const Path& file,
                            const Progress& progress);

} // namespace headway
