#pragma once

#include "core/text/jinja/value.h"

namespace headway::jinja {

/// Arithmetic, `~`, a comparison or `in`, by its spelling in a template.
Value applyOperator(std::string_view symbol, const Value& left, const Value& right);
/// `container[key]`, undefined where there is none.
Value subscript(const Value& container, const Value& key);
/// `sequence[start:stop:step]`.
Value slice(const Value& sequence, const Value& start, const Value& stop, const Value& step);

} // namespace headway::jinja
