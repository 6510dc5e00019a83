#pragma once

#include "widgets/preset_flow.h"

#include <QMenu>

namespace headway {

/// Undo and redo for the steering, and its presets.
class EditMenu : public QMenu {
    Q_OBJECT
public:
    EditMenu(WorkerLink& link, Selection& selection, QWidget* window);

signals:
    void done(const QString& what);

private:
    void addHistory(WorkerLink& link);
    void askForName();
    /// `act` hears the one that the user picks.
    QMenu* addPresetList(const QString& title, void (PresetFlow::*act)(const SteeringPreset&));

    Selection& m_selection;
    PresetFlow* m_presets;
};

} // namespace headway
