#include "widgets/panels/debias/word_list_panel.h"

#include "core/base/error.h"
#include "core/data/messages.h"
#include "widgets/controls/choice_box.h"
#include "widgets/controls/rows.h"
#include "widgets/training_flow.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QPlainTextEdit>
#include <QPushButton>

namespace headway {
namespace {

constexpr int ownList = 2;

} // namespace

WordListPanel::WordListPanel(TrainingFlow& flow)
    : m_flow(flow),
      m_list(choiceBox<int>(
          tr("Word list"), tr("Which words are swapped, and so which pairs count as gendered"),
          {{tr("The paper's"), tr("Ten pairs with their plurals and pronouns")},
           {tr("Wide"), tr("Also family, titles and trades: wife, uncle, king, waitress…")},
           {tr("Your own"), tr("What you typed below, or opened")}},
          [this](int index) { chooseList(index); })),
      m_names(named(new QCheckBox(tr("Also swap first names")), tr("Names"),
                    tr("Adds common first names to the list, such as Emma and Jeffrey"))),
      m_editor(named(new QPlainTextEdit, tr("Words"),
                     tr("Two words on each line, which swap with each other. The first line that "
                        "has a word decides. Her and his follow the grammar."))),
      m_status(plainLabel()) {
    m_editor->setTabChangesFocus(true);
    m_status->setObjectName("Word list status");
    m_status->setWordWrap(true);
    auto* open = named(new QPushButton(tr("Open…")), tr("Open word list"),
                       tr("Read a list with two words on each line"));
    auto* save = named(new QPushButton(tr("Save…")), tr("Save word list"),
                       tr("Write this list, for --words on the command line"));
    auto* header = new QHBoxLayout;
    addLabelled(*header, tr("Words"), m_list, 1);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(open);
    buttons->addWidget(save);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(header);
    layout->addWidget(m_editor, 1);
    layout->addWidget(m_status);
    layout->addWidget(m_names);
    layout->addLayout(buttons);
    setFixedWidth(17 * fontMetrics().height());

    connect(m_editor, &QPlainTextEdit::textChanged, this,
            [this] { setOwn(m_editor->toPlainText().toStdString()); });
    connect(m_names, &QCheckBox::clicked, this, [this](bool on) {
        m_flow.edit([=](TrainRequest& controls) { controls.pairs.words.names = on; });
    });
    connect(open, &QPushButton::clicked, this, &WordListPanel::openFile);
    connect(save, &QPushButton::clicked, this, &WordListPanel::saveFile);
    connect(&flow, &TrainingFlow::controlsChanged, this, &WordListPanel::refresh);
    refresh();
}

void WordListPanel::chooseList(int index) {
    if (index == ownList) {
        setOwn(m_lastOwn.empty() ? m_editor->toPlainText().toStdString() : m_lastOwn);
        return;
    }
    m_flow.edit([=](TrainRequest& controls) {
        controls.pairs.words.list = static_cast<BuiltInWords>(index);
        controls.pairs.words.own.clear();
    });
}

void WordListPanel::setOwn(const std::string& text) {
    // An empty text would bring the built-in list back under the user's hands.
    m_flow.edit(
        [&](TrainRequest& controls) { controls.pairs.words.own = text.empty() ? "\n" : text; });
}

void WordListPanel::openFile() {
    const std::string file =
        QFileDialog::getOpenFileName(this, tr("Open a word list")).toStdString();
    try {
        if (!file.empty()) {
            setOwn(wordListText(parseWordList(readFile(file), file)));
        }
    } catch (const Error& error) {
        m_status->setText(error.what());
    }
}

void WordListPanel::saveFile() {
    const QString file = QFileDialog::getSaveFileName(this, tr("Save the word list"), "words.txt");
    try {
        if (!file.isEmpty()) {
            writeFile(file.toStdString(), m_editor->toPlainText().toStdString());
        }
    } catch (const Error& error) {
        m_status->setText(error.what());
    }
}

void WordListPanel::refresh() {
    const WordChoice& words = m_flow.controls().pairs.words;
    m_lastOwn = words.own.empty() ? m_lastOwn : words.own;
    m_list->setCurrentIndex(words.own.empty() ? static_cast<int>(words.list) : ownList);
    m_names->setChecked(words.names);
    const QString text = qt(words.own.empty() ? wordListText(wordPairs({words.list})) : words.own);
    if (text.trimmed() != m_editor->toPlainText().trimmed()) {
        const QSignalBlocker quiet(m_editor);
        m_editor->setPlainText(text);
    }
    try {
        m_status->setText(qt(counted(std::ssize(wordPairs(words)), "pair") + " of words"));
    } catch (const Error& error) {
        m_status->setText(error.what());
    }
}

} // namespace headway
