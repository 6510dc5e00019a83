#include "app/gui/about.h"

#include "core/base/version.h"
#include "widgets/qt_text.h"

#include <QMessageBox>

namespace headway {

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

} // namespace headway
