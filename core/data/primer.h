#pragma once

#include "core/base/progress.h"

#include <string>

namespace headway {

inline constexpr const char* defaultPrimer = "headway";

/// The examples that stand before each question, without surrounding white space. The source is a
/// catalogue name, a file, or "none" for no examples.
std::string loadPrimer(const std::string& source, const Progress& progress);

/// The text that stands before the primer, without surrounding white space. Empty if `file` is
/// empty or "none".
std::string loadInstruction(const std::string& file);

} // namespace headway
