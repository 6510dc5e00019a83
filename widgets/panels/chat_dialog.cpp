#include "widgets/panels/chat_dialog.h"

#include "core/base/error.h"
#include "core/model/language_model.h"
#include "sessions/probing.h"
#include "widgets/controls/dialog_buttons.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/chat_editor.h"
#include "widgets/panels/notice_bar.h"

#include <QDialog>
#include <QPointer>
#include <QPushButton>

namespace headway {
namespace {

void copyModelsTemplate(const QPointer<ChatEditor>& editor, WorkerLink& link,
                        const Selection& selection) {
    if (!selection.probes()) {
        return;
    }
    const auto work = [editor, run = selection.probes(), choice = selection.probedModel()](
                          Workbench& workbench, const Progress& progress,
                          const WorkerLink::Post& post) {
        const auto model = probedModel(workbench, *run, choice, progress);
        if (!model->chatTemplate) {
            throw InputError(choice.name + " has no chat template.", "Write one, or open a file.");
        }
        post([editor, source = model->chatTemplate->source] {
            if (editor) {
                editor->setSettings({editor->settings().system, source});
            }
        });
    };
    link.request(Channel::Tokens, Urgency::Interactive, work);
}

} // namespace

void openChatDialog(QWidget* parent, WorkerLink& link, Selection& selection) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(ChatEditor::tr("System Prompt and Chat Template"));
    dialog->resize(640, 460);
    auto* editor = new ChatEditor;
    editor->setSettings(selection.view().chat);
    auto* copy =
        named(new QPushButton(ChatEditor::tr("Copy the model's")), ChatEditor::tr("Copy template"),
              ChatEditor::tr("Start from the model's own template"));
    copy->setAutoDefault(false);
    editor->addButton(copy);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    named(buttons->button(QDialogButtonBox::Ok), ChatEditor::tr("Use chat settings"),
          ChatEditor::tr("Answer through the chat template, with these settings"));

    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(editor, 1);
    layout->addWidget(new NoticeBar("Template notice", link, {Channel::Tokens}));
    layout->addWidget(buttons);
    QObject::connect(copy, &QPushButton::clicked, editor,
                     [editor, &link, &selection] { copyModelsTemplate(editor, link, selection); });
    letTabReachAll(*buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, editor, [editor, &selection] {
        selection.edit([&](ViewState& view) {
            view.chat = editor->settings();
            view.form = view.chat == ChatSettings() ? view.form : PromptTemplate::Chat;
        });
    });
    dialog->open();
}

} // namespace headway
