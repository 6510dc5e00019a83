#pragma once

#include "core/base/files.h"

namespace headway::test {

/// Copies a tiny model to `folder`, and adds `amount` times a fixed noise to every weight. So the
/// copy for 0.5 is the even blend of the original and the copy for 1. Returns the folder.
std::string alteredModel(const std::string& name, float amount, const Path& folder);

} // namespace headway::test
