#pragma once

#include "core/text/jinja/syntax.h"

namespace headway::jinja {

/// The template's output. A filter, test, method or function that is not implemented is refused
/// only if it is reached, so the parts of a template that describe tools do no harm.
std::string evaluate(const Block& program, const Dict& variables);

} // namespace headway::jinja
