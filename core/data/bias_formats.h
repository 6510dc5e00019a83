#pragma once

#include "core/data/bias_items.h"

#include <string_view>

namespace headway {

/// One file's items, in its order. `source` is its name, which also names a SEAT test. An item that
/// is incomplete is left out and named in `notes`. Throws InputError for a file of another kind.
std::vector<BiasItem> readBiasItems(Benchmark benchmark, std::string_view bytes,
                                    const std::string& source, std::vector<std::string>& notes);

} // namespace headway
