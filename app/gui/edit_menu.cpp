#include "app/gui/edit_menu.h"

#include "widgets/qt_text.h"
#include "widgets/steering_history.h"

#include <QInputDialog>

namespace headway {

EditMenu::EditMenu(WorkerLink& link, Selection& selection, QWidget* window)
    : QMenu(tr("&Edit"), window), m_selection(selection),
      m_presets(new PresetFlow(link, selection, this)) {
    setToolTipsVisible(true);
    addHistory(link);
    addSeparator();
    QAction* save = addAction(tr("&Save Steering as Preset…"), QKeySequence("Ctrl+Shift+P"), this,
                              &EditMenu::askForName);
    save->setToolTip(tr("Keep the steering controls under a name, for this probe run"));
    QMenu* apply = addPresetList(tr("&Apply Preset"), &PresetFlow::apply);
    QMenu* remove = addPresetList(tr("&Delete Preset"), &PresetFlow::remove);

    connect(m_presets, &PresetFlow::done, this, &EditMenu::done);
    connect(&selection, &Selection::fileChanged, this, [=, &selection] {
        const bool steerable = selection.probes() && !selection.probes()->ofEncoder;
        apply->setEnabled(steerable);
        save->setEnabled(steerable && !selection.readOnly());
        remove->setEnabled(save->isEnabled());
    });
}

void EditMenu::addHistory(WorkerLink& link) {
    auto* history = new SteeringHistory(link, m_selection, this);
    QAction* undo = history->createUndoAction(this, tr("&Undo"));
    undo->setShortcut(QKeySequence::Undo);
    undo->setToolTip(tr("Take back the last change of the steering"));
    QAction* redo = history->createRedoAction(this, tr("&Redo"));
    redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    redo->setToolTip(tr("Make that change again"));
    addActions({undo, redo});
    // The controls may be in another tab.
    connect(undo, &QAction::triggered, this,
            [this, history] { emit done(tr("Undone: %1").arg(history->redoText())); });
    connect(redo, &QAction::triggered, this,
            [this, history] { emit done(tr("Redone: %1").arg(history->undoText())); });
}

void EditMenu::askForName() {
    auto* dialog = new QInputDialog(parentWidget());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Save the steering as a preset"));
    dialog->setLabelText(tr("&Name (it replaces a preset of the same name):"));
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this](const QString& name) { m_presets->save(name.toStdString()); });
    dialog->open();
}

QMenu* EditMenu::addPresetList(const QString& title,
                               void (PresetFlow::*act)(const SteeringPreset&)) {
    QMenu* menu = addMenu(title);
    menu->setToolTipsVisible(true);
    connect(menu, &QMenu::aboutToShow, this, [this, menu, act] {
        menu->clear();
        for (const SteeringPreset& preset : m_presets->presets()) {
            menu->addAction(plainMenuText(qt(preset.name)), this,
                            [this, act, preset] { (m_presets->*act)(preset); })
                ->setToolTip(
                    plainTooltip(qt(describe(preset.steering, m_selection.probes()->result))));
        }
        if (menu->isEmpty()) {
            menu->addAction(tr("None yet"))->setEnabled(false);
        }
    });
    return menu;
}

} // namespace headway
