#pragma once

#include "core/model/stored_tensor.h"

namespace headway {

/// The file's tensors by name. Throws InputError if it is cut short or its header is inconsistent.
std::map<std::string, StoredTensor> readSafetensorsHeader(const Path& file);

} // namespace headway
