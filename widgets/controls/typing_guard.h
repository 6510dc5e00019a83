#pragma once

class QWidget;

namespace headway {

/// Keeps what the user types in a window, and in its dialogs, from going astray.
/// - A number that is still being typed takes effect before a shortcut or a click does.
/// - A button that hides or is disabled hands its focus to the panel around it. Qt would hand it to
///   the next text box and select the text, for the next key to wipe.
void guardTyping(QWidget& window);

} // namespace headway
