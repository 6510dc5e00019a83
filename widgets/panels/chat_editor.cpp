#include "widgets/panels/chat_editor.h"

#include "core/base/error.h"
#include "core/steer/dialogue.h"
#include "widgets/controls/rows.h"

#include <QFileDialog>
#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QPushButton>

namespace headway {
namespace {

/// toPlainText() would turn no-break spaces into spaces, and so change the tokens.
std::string textOf(const QPlainTextEdit& edit) {
    QString text = edit.document()->toRawText();
    return text.replace(QChar::ParagraphSeparator, '\n')
        .replace(QChar::LineSeparator, '\n')
        .toStdString();
}

} // namespace

ChatEditor::ChatEditor()
    : m_system(named(new QPlainTextEdit, tr("System prompt"),
                     tr("Instructions that come before the conversation"))),
      m_template(named(new QPlainTextEdit, tr("Chat template"),
                       tr("Jinja, as in transformers. It also lets a base model chat"))),
      m_buttons(new QHBoxLayout), m_problem(plainLabel()) {
    m_system->setPlaceholderText(tr("None, or the template's own"));
    m_template->setPlaceholderText(tr("The model's own"));
    m_template->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    for (QPlainTextEdit* edit : {m_system, m_template}) {
        edit->setTabChangesFocus(true);
    }
    m_problem->setObjectName("Template problem");
    m_problem->setWordWrap(true);
    m_problem->hide();
    auto* open = named(new QPushButton(tr("Open…")), tr("Open template"),
                       tr("Read a Jinja file, or the template in a tokenizer_config.json"));
    addLabelled(*m_buttons, tr("Chat template"), open);
    m_buttons->insertStretch(m_buttons->count() - 1);
    open->setAutoDefault(false);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(plainLabel(tr("System prompt")));
    layout->addWidget(m_system, 1);
    layout->addLayout(m_buttons);
    layout->addWidget(m_template, 2);
    layout->addWidget(m_problem);
    connect(open, &QPushButton::clicked, this, &ChatEditor::openTemplate);
}

ChatSettings ChatEditor::settings() const {
    return {textOf(*m_system), textOf(*m_template)};
}

void ChatEditor::setSettings(const ChatSettings& settings) {
    m_system->setPlainText(qt(settings.system));
    m_template->setPlainText(qt(settings.customTemplate));
    m_problem->hide();
}

void ChatEditor::addButton(QWidget* button) {
    m_buttons->addWidget(button);
}

void ChatEditor::openTemplate() {
    const QString file =
        QFileDialog::getOpenFileName(this, tr("Choose a chat template"), {},
                                     tr("Templates (*.jinja *.j2 *.txt *.json);;All files (*)"));
    if (file.isEmpty()) {
        return;
    }
    try {
        m_template->setPlainText(qt(readChatTemplate(file.toStdString())));
        m_problem->hide();
    } catch (const Error& error) {
        m_problem->setText(error.what());
        m_problem->show();
    }
}

} // namespace headway
