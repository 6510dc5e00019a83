#pragma once

#include "sessions/materials.h"

namespace headway {

/// Reads the request's questions into `evaluation`, with their folds, their fitting and the notes
/// on those left out. Returns the data that they came from. `request.methods` must be filled in.
///
/// Throws InputError if they include questions that the heads were fitted on, unless the request
/// says what to do with those.
Dataset chooseQuestions(const Materials& materials, EvaluationRequest& request,
                        Evaluation& evaluation, const Progress& progress);

/// Does the same for the chosen questions that an added concept was fitted on, since those are
/// never refitted. Returns whether any is scored all the same.
bool screenAddedConcepts(Workbench& workbench, const EvaluationRequest& request,
                         Evaluation& evaluation);

} // namespace headway
