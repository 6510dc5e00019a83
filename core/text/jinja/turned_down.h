#pragma once

#include "core/base/error.h"

namespace headway::jinja {

/// The template itself called `raise_exception`.
class TurnedDown : public InputError {
public:
    using InputError::InputError;
};

} // namespace headway::jinja
