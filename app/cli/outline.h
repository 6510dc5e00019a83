#pragma once

#include <string>
#include <vector>

// The declared commands and flags as plain data, and what is written from them. What --help hides
// is left out.

namespace headway::cli {

struct FlagOutline {
    enum class Value { None, Number, Text, Choice };

    /// With their dashes. Empty for an argument that is only positional.
    std::vector<std::string> names;
    /// Its name as a positional argument, if it is one.
    std::string operand;
    Value value = Value::None;
    std::vector<std::string> choices;
    bool required = false;
    bool takesSeveral = false;
    std::string help;
};

struct CommandOutline {
    /// "headway", "headway eval" or "headway eval drift".
    std::string name;
    std::string help;
    std::string footer;
    bool isGroup = false;
    std::vector<FlagOutline> flags;
};

/// The program itself comes first, and each group before its commands.
using Outline = std::vector<CommandOutline>;

/// headway(1), in roff.
std::string manualPage(const Outline& outline);

std::vector<std::string> completionShells();
std::string completionScript(const Outline& outline, const std::string& shell);

} // namespace headway::cli
