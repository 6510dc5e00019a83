#include "app/gui/theme.h"

#include "core/base/names.h"
#include "widgets/machine_settings.h"
#include "widgets/qt_text.h"

#include <QActionGroup>
#include <QApplication>
#include <QMenu>
#include <QSettings>

#include <algorithm>

namespace headway {
namespace {

constexpr const char* key = "theme";

struct Shades {
    QPalette::ColorRole role;
    QRgb light;
    QRgb dark;
};

QPalette paletteOf(Theme theme) {
    constexpr auto shades = std::to_array<Shades>({{QPalette::Window, 0xEFEFEF, 0x2E3034},
                                                   {QPalette::WindowText, 0x000000, 0xE8E8E8},
                                                   {QPalette::Base, 0xFFFFFF, 0x1C1D20},
                                                   {QPalette::AlternateBase, 0xF5F5F5, 0x26282B},
                                                   {QPalette::Text, 0x000000, 0xE8E8E8},
                                                   {QPalette::PlaceholderText, 0x686868, 0xA0A0A0},
                                                   {QPalette::Button, 0xEFEFEF, 0x3C3F44},
                                                   {QPalette::ButtonText, 0x000000, 0xE8E8E8},
                                                   {QPalette::BrightText, 0xFFFFFF, 0xFFFFFF},
                                                   {QPalette::Light, 0xFFFFFF, 0x55585E},
                                                   {QPalette::Midlight, 0xCACACA, 0x484B50},
                                                   {QPalette::Mid, 0xB8B8B8, 0x5A5D63},
                                                   {QPalette::Dark, 0x9F9F9F, 0x18191B},
                                                   {QPalette::Shadow, 0x767676, 0x0C0C0D},
                                                   {QPalette::Highlight, 0x1F6FB0, 0x2F74B5},
                                                   {QPalette::HighlightedText, 0xFFFFFF, 0xFFFFFF},
                                                   {QPalette::Link, 0x0B57C2, 0x7DB8F7},
                                                   {QPalette::LinkVisited, 0x7B2FA8, 0xCBA2F0},
                                                   {QPalette::ToolTipBase, 0xFFFFDC, 0x3C3F44},
                                                   {QPalette::ToolTipText, 0x000000, 0xE8E8E8}});
    const bool dark = theme == Theme::Dark;
    QPalette palette;
    for (const Shades& shade : shades) {
        palette.setColor(shade.role, dark ? shade.dark : shade.light);
    }
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(QPalette::Disabled, role, QRgb{dark ? 0x84868AU : 0x9A9A9AU});
    }
    palette.setColor(QPalette::Disabled, QPalette::Base, palette.color(QPalette::Window));
    palette.setColor(QPalette::Disabled, QPalette::Highlight, palette.color(QPalette::Mid));
    // Fusion embosses a disabled text with it.
    palette.setColor(QPalette::Disabled, QPalette::Light, palette.color(QPalette::Window));
    return palette;
}

} // namespace

Theme storedTheme() {
    const std::string name = userSettings().value(key).toString().toStdString();
    return std::ranges::count(allNames<Theme>(), name) > 0 ? parseName<Theme>(name) : Theme::System;
}

void applyTheme(Theme theme) {
    // A palette with no colour of its own leaves them all to the desktop.
    QApplication::setPalette(theme == Theme::System ? QPalette() : paletteOf(theme));
    // A style sheet keeps the colours that it was set under, for its widget and those inside it.
    for (QWidget* widget : QApplication::allWidgets()) {
        if (const QString sheet = widget->styleSheet(); !sheet.isEmpty()) {
            widget->setStyleSheet({});
            widget->setStyleSheet(sheet);
        }
    }
}

void addThemeMenu(QMenu& menu) {
    QMenu* themes = menu.addMenu(QMenu::tr("&Theme"));
    auto* group = new QActionGroup(themes);
    for (const auto& [theme, text] : {std::pair(Theme::System, QMenu::tr("&System")),
                                      std::pair(Theme::Light, QMenu::tr("&Light")),
                                      std::pair(Theme::Dark, QMenu::tr("&Dark"))}) {
        QAction* action = themes->addAction(text, themes, [chosen = theme] {
            userSettings().setValue(key, qt(nameOf(chosen)));
            applyTheme(chosen);
        });
        action->setCheckable(true);
        action->setChecked(theme == storedTheme());
        group->addAction(action);
    }
}

} // namespace headway
