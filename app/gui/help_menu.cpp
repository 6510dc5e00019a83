#include "app/gui/help_menu.h"

#include "app/gui/manual_view.h"
#include "core/base/version.h"
#include "widgets/qt_text.h"

#include <QMenu>
#include <QMessageBox>

namespace headway {
namespace {

void showAbout(QWidget* window) {
    QMessageBox::about(
        window, QMessageBox::tr("About Headway"),
        QMessageBox::tr(
            "Headway %1 probes a transformer's attention heads and steers them, by the "
            "Inference-Time Intervention of Li, Patel, Viégas, Pfister and Wattenberg (2023). It "
            "measures an encoder's gender bias and trains it down, by the MABEL of He, Xia, "
            "Fellbaum and Chen (2022).\n\nIt is free software under the GNU GPL, version 3 or "
            "later, and comes with no warranty.")
            .arg(qt(std::string(productVersion()))));
}

void showManual(QWidget* window, const QString& page) {
    auto* manual = window->findChild<ManualView*>();
    (manual != nullptr ? manual : new ManualView(window))->showPage(page);
}

} // namespace

QMenu* makeHelpMenu(QWidget* window) {
    auto* menu = new QMenu(QMenu::tr("&Help"), window);
    const auto addPage = [=](const QString& text, const char* page) {
        return menu->addAction(text, window, [=] { showManual(window, page); });
    };
    addPage(QMenu::tr("&Manual"), "README.md#manual")->setShortcut(QKeySequence::HelpContents);
    addPage(QMenu::tr("&Steering Tutorial"), "docs/tutorial-steering.md");
    addPage(QMenu::tr("&Debiasing Tutorial"), "docs/tutorial-debiasing.md");
    addPage(QMenu::tr("&Keys"), "docs/window.md#keys");
    menu->addSeparator();
    menu->addAction(QMenu::tr("&About Headway"), window, [=] { showAbout(window); });
    return menu;
}

} // namespace headway
