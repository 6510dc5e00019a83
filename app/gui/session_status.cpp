#include "app/gui/session_status.h"

#include "app/gui/recent_sessions.h"
#include "widgets/controls/elided_label.h"
#include "widgets/qt_text.h"
#include "widgets/selection.h"

#include <QMainWindow>
#include <QStatusBar>

namespace headway {

void showSessionStatus(QMainWindow& window, const Selection& selection) {
    auto* credit = new ElidedLabel("Credit");
    auto* place = new ElidedLabel("Session file");
    place->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    // A message hides the credit, and is drawn in the room that it leaves.
    QSizePolicy keepsRoom = credit->sizePolicy();
    keepsRoom.setRetainSizeWhenHidden(true);
    credit->setSizePolicy(keepsRoom);
    window.statusBar()->setContentsMargins(6, 0, 6, 0);
    window.statusBar()->setSizeGripEnabled(false);
    window.statusBar()->addWidget(credit, 3);
    window.statusBar()->addPermanentWidget(place, 2);

    QObject::connect(&selection, &Selection::loaded, credit, [&selection, credit] {
        const ProbeRunPtr& run = selection.probes();
        const bool credited = run && !run->data.credit.empty();
        credit->setText(credited ? qt(run->data.title + ": " + run->data.credit).simplified() : "");
    });
    QObject::connect(&selection, &Selection::fileChanged, place, [&window, &selection, place] {
        const Path& file = selection.file();
        // A title's single [*] is Qt's place for the mark of unsaved changes.
        const QString name = qt(file.stem()).replace("[*]", "[*][*]");
        window.setWindowTitle(file.empty() ? "Headway" : QMainWindow::tr("%1 — Headway").arg(name));
        place->setToolTip(plainTooltip(qt(file)));
        if (file.empty()) {
            place->clear();
            return;
        }
        noteRecentSession(qt(file));
        place->setText((selection.readOnly()
                            ? QMainWindow::tr("%1 is read-only: use Save As to keep new results")
                            : QMainWindow::tr("Results are saved in %1"))
                           .arg(qt(file.filename())));
    });
}

} // namespace headway
