#include "widgets/panels/probe_options.h"

#include "widgets/controls/choice_box.h"
#include "widgets/controls/dialog_buttons.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/chat_editor.h"

#include <QDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace headway {

ProbeOptions::ProbeOptions() {
    named(this, tr("Probe options"),
          tr("The concept's name, and how and where its texts are read: in the heads or in the "
             "residual stream"));
    showSummary();
    connect(this, &QToolButton::clicked, this, &ProbeOptions::openDialog);
}

void ProbeOptions::fill(ProbeRequest& request) const {
    if (m_nameIsNew || (request.name.empty() && request.data == m_request.data)) {
        request.name = m_request.name;
    }
    request.site = m_request.site;
    request.pooling = m_request.pooling;
    request.form = m_request.form;
    request.chat = request.form == PromptTemplate::Chat ? m_request.chat : ChatSettings();
}

void ProbeOptions::showRequest(const ProbeRequest& request) {
    m_request = request;
    m_nameIsNew = false;
    showSummary();
}

void ProbeOptions::showSummary() {
    QStringList parts;
    if (m_request.site == Site::Residual) {
        parts.append(tr("residual"));
    }
    if (m_request.form != PromptTemplate::Qa) {
        parts.append(m_request.form == PromptTemplate::Chat ? tr("chat") : tr("plain"));
    }
    if (m_request.pooling == Pooling::Mean) {
        parts.append(tr("mean"));
    }
    setText(parts.isEmpty() ? tr("Options") : tr("Options: %1").arg(parts.join(", ")));
}

void ProbeOptions::openDialog() {
    auto* dialog = new QDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Probe Options"));
    dialog->resize(600, 500);
    auto* name = named(new QLineEdit(qt(m_request.name)), tr("Concept name"),
                       tr("What the run and its slider are called"));
    name->setPlaceholderText(tr("The data's title"));
    auto* site = choiceBox<Site>(
        tr("Site"), tr("Where the model is read, and later steered"),
        {{tr("attention heads"), tr("One probe for each head, as in the ITI paper")},
         {tr("residual stream"), tr("One probe for each layer, on its block's output")}},
        [](Site /*site*/) {});
    site->setCurrentIndex(static_cast<int>(m_request.site));
    auto* pooling = choiceBox<Pooling>(
        tr("Pooling"), tr("Which tokens give a text's activations. An encoder always has the mean"),
        {{tr("last token"), tr("As in the ITI paper")},
         {tr("mean"), tr("Over the text's own tokens, without the template's")}},
        [](Pooling /*pooling*/) {});
    pooling->setCurrentIndex(static_cast<int>(m_request.pooling.value_or(Pooling::Last)));
    auto* chat = new ChatEditor;
    chat->setSettings(m_request.chat);
    chat->setEnabled(m_request.form == PromptTemplate::Chat);
    auto* form = choiceBox<PromptTemplate>(
        tr("Probe template"), tr("How the texts are framed for the model"),
        {{tr("plain text"), tr("A question and its answer, with a space between them")},
         {tr("Q: … A:"), tr("As in the ITI paper. A text with no question is read as it is")},
         {tr("chat"), tr("A user's turn, and the answer as the assistant's reply")}},
        [chat](PromptTemplate value) { chat->setEnabled(value == PromptTemplate::Chat); });
    form->setCurrentIndex(static_cast<int>(m_request.form));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    named(buttons->button(QDialogButtonBox::Ok), tr("Use probe options"),
          tr("They hold from the next probe on"));

    auto* fields = new QFormLayout;
    fields->addRow(tr("&Name"), name);
    fields->addRow(tr("S&ite"), site);
    fields->addRow(tr("&Pooling"), pooling);
    fields->addRow(tr("Temp&late"), form);
    auto* layout = new QVBoxLayout(dialog);
    layout->addLayout(fields);
    layout->addWidget(chat, 1);
    layout->addWidget(buttons);
    letTabReachAll(*buttons);
    connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(dialog, &QDialog::accepted, this, [this, name, site, pooling, form, chat] {
        const std::string typed = name->text().trimmed().toStdString();
        m_nameIsNew = m_nameIsNew || typed != m_request.name;
        m_request.name = typed;
        m_request.site = static_cast<Site>(site->currentIndex());
        // Left open, it lets an encoder have its mean.
        const bool mean = static_cast<Pooling>(pooling->currentIndex()) == Pooling::Mean;
        m_request.pooling = mean ? std::optional(Pooling::Mean) : std::nullopt;
        m_request.form = static_cast<PromptTemplate>(form->currentIndex());
        m_request.chat = chat->settings();
        showSummary();
    });
    dialog->open();
}

} // namespace headway
