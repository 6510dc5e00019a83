#pragma once

#include "core/hub/model_files.h"

namespace headway {

/// The files that decide how the model's texts are cut; Tokenizer::load takes the first. They are
/// tokenizer.json or, if there is none, a vocabulary or tokenizer.model, and then the files of its
/// options. A model's fingerprint covers them all.
std::vector<Path> fetchTokenizer(const ModelFiles& files, const Progress& progress);

bool hasTokenizer(const Path& folder);

} // namespace headway
