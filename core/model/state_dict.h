#pragma once

#include "core/model/stored_tensor.h"

namespace headway {

/// The tensors, by name, of a dict that `torch.save` wrote: in its zip format, or the one from
/// before PyTorch 1.6. They may share their storage. Nothing in the file is run: throws InputError
/// if it needs any Python object but tensors and dicts, or is damaged.
std::map<std::string, StoredTensor> readStateDict(const Path& file);

} // namespace headway
