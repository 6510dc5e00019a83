#pragma once

#include "core/base/error.h"
#include "core/base/format.h"

#include <string>
#include <string_view>
#include <vector>

namespace headway {

// An enum has one spelling on the command line, in JSON and in session files. It is given by a
// function beside the enum, in the order of the values:
//     constexpr auto enumNames(Split) { return std::array{"train", "select", "test"}; }

template <typename Enum>
std::string nameOf(Enum value) {
    return enumNames(value).at(static_cast<std::size_t>(value));
}

template <typename Enum>
std::vector<std::string> allNames() {
    const auto names = enumNames(Enum{});
    return {names.begin(), names.end()};
}

template <typename Enum>
Enum parseName(std::string_view name) {
    const auto names = enumNames(Enum{});
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (name == names[i]) {
            return static_cast<Enum>(i);
        }
    }
    throw InputError(concat("\"", name, "\" is not a known choice."),
                     concat("Use one of: ", join(allNames<Enum>(), ", "), "."));
}

} // namespace headway
