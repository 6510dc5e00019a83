#pragma once

#include <QMessageBox>

#include <functional>

namespace headway {

/// Asks a question in plain text, and returns at once. The box belongs to `parent`, and `onYes` is
/// called only while `receiver` lives.
QMessageBox* askYesOrNo(QWidget* parent, QMessageBox::Icon icon, const QString& title,
                        const QString& text, QObject* receiver, const std::function<void()>& onYes);

} // namespace headway
