#pragma once

#include <array>

class QMenu;

namespace headway {

enum class Theme { System, Light, Dark };
constexpr auto enumNames(Theme /*tag*/) {
    return std::array{"system", "light", "dark"};
}

/// The one that the user chose last.
Theme storedTheme();
/// Recolours every window at once.
void applyTheme(Theme theme);
/// A submenu whose choice is applied and stored.
void addThemeMenu(QMenu& menu);

} // namespace headway
