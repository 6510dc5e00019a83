#pragma once

#include "core/text/jinja/syntax.h"

namespace headway::jinja {

/// Throws InputError for faulty syntax and for a tag that is not implemented.
Block parse(std::string_view source);

} // namespace headway::jinja
