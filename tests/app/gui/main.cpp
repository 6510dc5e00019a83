#include "tests/support/paths.h"
#include "tests/support/suite.h"
#include "widgets/machine_settings.h"

#include <QApplication>

int main(int argc, char** argv) {
    // The user's own recent list and sessions stay out of it.
    const headway::test::ScratchFolder home;
    qputenv("XDG_CONFIG_HOME", (home / "config").c_str());
    qputenv("XDG_DATA_HOME", (home / "data").c_str());
    qputenv("XDG_RUNTIME_DIR", home.path().c_str());
    // The offscreen platform warns of every window operation that it lacks.
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    // Otherwise what the tests probe would depend on the processor.
    headway::setMachineSettings({.precision = headway::Precision::Float32});
    return headway::test::runSuites(argc, argv);
}
