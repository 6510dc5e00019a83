#pragma once

class QMenu;
class QWidget;

namespace headway {

/// The manual, its table of keys, and About. The window owns it.
QMenu* makeHelpMenu(QWidget* window);

} // namespace headway
