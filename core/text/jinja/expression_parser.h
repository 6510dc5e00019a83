#pragma once

#include "core/text/jinja/cursor.h"
#include "core/text/jinja/syntax.h"

namespace headway::jinja {

Expression constant(Value value);
Expression parseExpression(Cursor& cursor);
/// Stops before an `if`, which in the head of a loop starts its filter.
Expression parseUnconditional(Cursor& cursor);

} // namespace headway::jinja
