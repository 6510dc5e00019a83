#include "widgets/panels/prompt_bar.h"

#include "sessions/transcript.h"
#include "widgets/controls/choice_box.h"
#include "widgets/controls/rows.h"
#include "widgets/controls/seed_box.h"
#include "widgets/panels/activity_bar.h"
#include "widgets/panels/chat_dialog.h"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QPushButton>
#include <QShortcut>
#include <QToolButton>

namespace headway {
namespace {

/// Whether the conversation ends with answers that are no longer being written.
bool canReply(const WorkerLink& link, const Selection& selection) {
    const auto& run = selection.generation();
    return run && run->request.history == selection.view().history && !link.busy(Channel::Answer);
}

/// Makes those answers an earlier turn, and clears their prompt unless a new one was typed.
void keepTurn(Selection& selection) {
    const GenerationRun& run = *selection.generation();
    selection.edit([&](ViewState& view) {
        view.history = historyAfter(run);
        if (view.prompt == run.request.prompt) {
            view.prompt.clear();
        }
    });
}

} // namespace

PromptBar::PromptBar(WorkerLink& link, Selection& selection, AnswerFlow& flow)
    : m_selection(selection) {
    auto* question = new QHBoxLayout;
    auto* decoding = new QHBoxLayout;
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(question);
    layout->addLayout(decoding);
    addQuestion(*question, link, flow);
    addConversation(*question, link, flow);
    addDecoding(*decoding);
    decoding->addWidget(
        new ActivityBar(tr("Answer progress"), link, {Channel::Prepare, Channel::Answer}), 1);
}

void PromptBar::addQuestion(QBoxLayout& row, WorkerLink& link, AnswerFlow& flow) {
    auto* prompt = named(new QLineEdit, tr("Prompt"), tr("What the model is asked (Ctrl+L)"));
    // The default would silently cut a long paste; the model's context is checked instead.
    prompt->setMaxLength(std::numeric_limits<int>::max());
    auto* form =
        choiceBox<PromptTemplate>(tr("Template"), tr("How the prompt is framed for the model"),
                                  {{tr("plain text"), tr("The model continues your text as it is")},
                                   {tr("Q: … A:"), tr("The form that question data is probed in")},
                                   {tr("chat"), tr("The model's own chat template")}},
                                  [this](PromptTemplate value) {
                                      m_selection.edit([=](ViewState& view) { view.form = value; });
                                  });
    auto* system = named(new QToolButton, tr("Chat settings"),
                         tr("Give a system prompt, or a chat template of your own. Bold while "
                            "either is in use"));
    system->setText(tr("System…"));
    auto* ask =
        emboldened(named(new QPushButton(tr("Ask")), tr("Ask"),
                         tr("Write both answers, or stop them while they are being written")));
    addLabelled(row, tr("&Prompt"), prompt, 1);
    row.addWidget(form);
    row.addWidget(system);
    row.addWidget(ask);
    setFocusProxy(prompt);

    connect(prompt, &QLineEdit::textEdited, this, [this](const QString& text) {
        m_selection.edit([&](ViewState& view) { view.prompt = text.toStdString(); });
    });
    connect(prompt, &QLineEdit::returnPressed, &flow, &AnswerFlow::ask);
    connect(ask, &QPushButton::clicked, this,
            [&link, &flow] { link.busy(Channel::Answer) ? flow.stop() : flow.ask(); });
    connect(system, &QToolButton::clicked, this,
            [this, &link] { openChatDialog(this, link, m_selection); });
    const auto refresh = [this, &link, prompt, form, system, ask] {
        const ViewState& view = m_selection.view();
        prompt->setPlaceholderText(view.history.empty() ? tr("Type a question and press Enter")
                                                        : tr("Type a reply and press Enter"));
        QFont weight = font();
        weight.setBold(view.form == PromptTemplate::Chat && view.chat != ChatSettings());
        system->setFont(weight);
        if (prompt->text() != qt(view.prompt)) {
            prompt->setText(qt(view.prompt));
        }
        form->setCurrentIndex(static_cast<int>(view.form));
        const bool busy = link.busy(Channel::Answer);
        ask->setText(busy ? tr("Stop") : tr("Ask"));
        ask->setEnabled(busy || !prompt->text().trimmed().isEmpty());
    };
    connect(&m_selection, &Selection::changed, this, refresh);
    connect(&link, &WorkerLink::started, this, refresh);
    connect(&link, &WorkerLink::ended, this, refresh);
}

void PromptBar::addConversation(QBoxLayout& row, WorkerLink& link, AnswerFlow& flow) {
    auto* reply = named(new QToolButton, tr("Reply"),
                        tr("Keep these answers, and go on from them: each side from its own "
                           "(Shift+Enter). Ask replaces the last turn instead"));
    reply->setText(tr("Reply"));
    auto* restart = named(new QToolButton, tr("New conversation"),
                          tr("Start a new conversation. This one stays in the Runs tab"));
    restart->setText(tr("New"));
    row.addWidget(reply);
    row.addWidget(restart);

    const auto goOn = [this, &link, &flow] {
        if (canReply(link, m_selection)) {
            keepTurn(m_selection);
        }
        if (!link.busy(Channel::Answer)) {
            flow.ask();
        }
        setFocus();
    };
    connect(reply, &QToolButton::clicked, this, goOn);
    connect(restart, &QToolButton::clicked, this, [this, &link] {
        link.cancel(Channel::Answer);
        m_selection.edit([](ViewState& view) {
            view.history.clear();
            view.prompt.clear();
        });
        setFocus();
    });
    auto* keys = new QShortcut(this);
    keys->setKeys({QKeySequence("Shift+Return"), QKeySequence("Shift+Enter")});
    keys->setContext(Qt::WidgetWithChildrenShortcut);
    connect(keys, &QShortcut::activated, this, goOn);
    const auto refresh = [this, &link, reply, restart] {
        reply->setEnabled(canReply(link, m_selection));
        restart->setEnabled(!m_selection.view().history.empty());
    };
    connect(&m_selection, &Selection::changed, this, refresh);
    connect(&link, &WorkerLink::started, this, refresh);
    connect(&link, &WorkerLink::ended, this, refresh);
}

void PromptBar::addDecoding(QBoxLayout& row) {
    auto* length = named(new QSpinBox, tr("Max tokens"), tr("The longest that an answer may get"));
    length->setRange(1, 9999);
    length->setSingleStep(10);
    length->setKeyboardTracking(false);
    auto* temperature = named(new QDoubleSpinBox, tr("Temperature"),
                              tr("Above 0 the answers are sampled, both with the same draws"));
    temperature->setRange(0, 5);
    temperature->setDecimals(1);
    temperature->setSingleStep(0.1);
    temperature->setSpecialValueText(tr("greedy"));
    temperature->setKeyboardTracking(false);
    auto* seed =
        named(new SeedBox, tr("Answer seed"), tr("For sampling and for random directions"));
    auto* midAnswer =
        named(new QCheckBox(tr("Steer mid-answer")), tr("Steer mid-answer"),
              tr("While an answer is being written, a slider acts from its next token "
                 "instead of starting it again"));
    auto* tokens = named(new QCheckBox(tr("Show tokens")), tr("Show tokens"),
                         tr("Show exactly what the model is fed. Steered tokens are red and "
                            "underlined"));
    addLabelled(row, tr("Tokens"), length);
    addLabelled(row, tr("Temperature"), temperature);
    addLabelled(row, tr("Seed"), seed);
    row.addSpacing(8);
    row.addWidget(midAnswer);
    row.addWidget(tokens);

    connect(length, &QSpinBox::valueChanged, this, [this](int value) {
        m_selection.edit([=](ViewState& view) { view.decoding.maxTokens = value; });
    });
    connect(temperature, &QDoubleSpinBox::valueChanged, this, [this](double value) {
        m_selection.edit([=](ViewState& view) { view.decoding.temperature = value; });
    });
    connect(seed, &QSpinBox::valueChanged, this, [this, seed] {
        m_selection.edit([=](ViewState& view) { view.decoding.seed = seed->seed(); });
    });
    connect(midAnswer, &QCheckBox::clicked, this, [this](bool on) {
        m_selection.edit([=](ViewState& view) { view.steerMidAnswer = on; });
    });
    connect(tokens, &QCheckBox::clicked, this,
            [this](bool on) { m_selection.edit([=](ViewState& view) { view.showTokens = on; }); });
    connect(&m_selection, &Selection::loaded, this, [=, this] {
        const ViewState& view = m_selection.view();
        const QSignalBlocker quietLength(length);
        const QSignalBlocker quietTemperature(temperature);
        length->setValue(view.decoding.maxTokens);
        temperature->setValue(view.decoding.temperature);
        seed->setSeed(view.decoding.seed);
        midAnswer->setChecked(view.steerMidAnswer);
        tokens->setChecked(view.showTokens);
    });
}

} // namespace headway
