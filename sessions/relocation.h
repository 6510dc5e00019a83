#pragma once

#include "core/base/json.h"

#include <optional>

namespace headway {

/// What may differ when a stored request is run again, perhaps on another machine. Whatever is
/// empty stays as it was stored.
struct Relocation {
    /// The new place of the request's first model.
    std::string model{};
    std::string device{};
    std::optional<int> threads{};
};

Json relocated(Json request, const Relocation& relocation);

} // namespace headway
