#pragma once

#include "core/base/files.h"

#include <QString>

#include <string>

class QLabel;

namespace headway {

inline QString qt(const std::string& text) {
    return QString::fromStdString(text);
}
inline QString qt(const Path& path) {
    return qt(path.string());
}

/// A label that never reads its text as markup. Use it for all that comes from users or models.
QLabel* plainLabel(const QString& text = {});
/// A plain label that wraps to whatever width it gets, and can be selected.
QLabel* paragraph(const QString& name);
/// Tooltips are always rich text, so this escapes the text. They also wrap only as rich text.
QString plainTooltip(const QString& text);
/// For menus and buttons, which take "&" for a shortcut's mark.
QString plainMenuText(QString text);

} // namespace headway
