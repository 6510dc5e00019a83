#pragma once

#include "core/steer/conversation.h"

#include <QWidget>

class QBoxLayout;
class QLabel;
class QPlainTextEdit;

namespace headway {

/// A system prompt, and a chat template to use in place of the model's own.
class ChatEditor : public QWidget {
    Q_OBJECT
public:
    ChatEditor();

    ChatSettings settings() const;
    void setSettings(const ChatSettings& settings);
    /// Beside the one that opens a template.
    void addButton(QWidget* button);

private:
    void openTemplate();

    QPlainTextEdit* m_system;
    QPlainTextEdit* m_template;
    QBoxLayout* m_buttons;
    QLabel* m_problem;
};

} // namespace headway
