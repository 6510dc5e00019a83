#pragma once

#include <QDialogButtonBox>

namespace headway {

/// Call it once the box has all its buttons. Qt 6.4 has the box hand the focus to one of them, and
/// Tab then skips the others.
inline void letTabReachAll(QDialogButtonBox& buttons) {
    buttons.setFocusProxy(nullptr);
}

} // namespace headway
