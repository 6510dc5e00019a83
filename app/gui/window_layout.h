#pragma once

class QMainWindow;

namespace headway {

/// Gives the window the size, place, tab and splitters that one was last closed with, and stores
/// its own when it is closed. Call it once, before the window is shown.
void keepLayout(QMainWindow& window);

} // namespace headway
