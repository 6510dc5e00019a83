#pragma once

#include "core/base/error.h"
#include "core/base/format.h"

#include <cmath>

namespace headway {

/// Throws InputError unless the value is finite and `holds`. `range` follows "Choose a value".
inline void requireSetting(bool holds, const std::string& what, double value,
                           const std::string& range) {
    if (!holds || !std::isfinite(value)) {
        throw InputError(concat(what, " is ", value, "."), concat("Choose a value ", range, "."));
    }
}

} // namespace headway
