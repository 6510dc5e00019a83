#pragma once

class QMainWindow;

namespace headway {

class Selection;

/// Keeps the session's name in the window's title, and its place and the data's credit in the
/// status bar.
void showSessionStatus(QMainWindow& window, const Selection& selection);

} // namespace headway
