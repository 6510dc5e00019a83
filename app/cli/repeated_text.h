#pragma once

#include "app/cli/command_line.h"

namespace headway::cli {

/// The target of a flag that takes one text each time it is given, exactly as typed. A vector would
/// not do: CLI11 reads "[INST] a, b [/INST]" as a list.
struct RepeatedText {
    std::vector<std::string> values;
};

template <>
Flag Flags::add(const std::string& names, RepeatedText& target, const std::string& help);

} // namespace headway::cli
