#include "widgets/panels/debias/data_page.h"

#include "core/base/error.h"
#include "core/debias/pair_reports.h"
#include "sessions/export_guard.h"
#include "widgets/controls/choice_box.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/activity_bar.h"
#include "widgets/panels/debias/pairs_picker.h"
#include "widgets/panels/debias/word_list_panel.h"
#include "widgets/panels/notice_bar.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTextBrowser>

namespace headway {
namespace {

constexpr std::size_t pairsShown = 200;

QString escaped(const std::string& text) {
    return qt(text).toHtmlEscaped();
}

/// The original or the swapped sentence, with what was replaced in bold on a colour.
QString markedHtml(const ShownSentence& sentence, bool swapped) {
    const std::string& text = swapped ? sentence.swapped.text : sentence.original;
    const QString colour = swapped ? "rgba(230,159,0,35%)" : "rgba(0,114,178,22%)";
    QString html;
    std::size_t copied = 0;
    for (const Replacement& change : sentence.swapped.replacements) {
        const std::size_t start = swapped ? change.swappedStart : change.start;
        const std::string& word = swapped ? change.to : change.from;
        html += escaped(text.substr(copied, start - copied)) +
                "<b style='background-color:" + colour + "'>" + escaped(word) + "</b>";
        copied = start + word.size();
    }
    return html + escaped(text.substr(copied));
}

QString previewHtml(const TrainingPairs& pairs, const WordChoice& words) {
    QString html;
    for (const auto* lines : {&pairs.credits, &pairs.notes}) {
        for (const std::string& line : *lines) {
            html += "<div><i>" + escaped(line) + "</i></div>";
        }
    }
    const std::vector<ShownPair> shown = previewOf(pairs, words, pairsShown);
    html +=
        "<table width='100%' cellspacing='0' cellpadding='5'><tr><th align='left' width='50%'>" +
        DataPage::tr("Premise and hypothesis") + "</th><th align='left' width='50%'>" +
        DataPage::tr("Swapped") + "</th></tr>";
    for (std::size_t i = 0; i < shown.size(); ++i) {
        html += i % 2 == 0 ? "<tr style='background-color:rgba(128,128,128,10%)'>" : "<tr>";
        for (const bool swapped : {false, true}) {
            html += "<td>" + markedHtml(shown[i].premise, swapped) + "<br>→ " +
                    markedHtml(shown[i].hypothesis, swapped) + "</td>";
        }
        html += "</tr>";
    }
    html += "</table>";
    if (shown.size() < pairs.rows.size()) {
        html += "<p>" +
                DataPage::tr("These are the first %1. Export writes them all.").arg(shown.size()) +
                "</p>";
    }
    return html;
}

} // namespace

DataPage::DataPage(WorkerLink& link, TrainingFlow& flow)
    : m_link(link), m_flow(flow),
      m_sentence(named(new QLineEdit, tr("Try a sentence"),
                       tr("Type any sentence to see how it would be swapped"))),
      m_swapped(new QLabel), m_counts(emboldened(plainLabel())),
      m_preview(named(new QTextBrowser, tr("Preview"),
                      tr("Each premise, its hypothesis, and their swaps"))) {
    m_sentence->setPlaceholderText(tr("She gave her brother her old bike."));
    m_swapped->setObjectName("Swapped sentence");
    m_swapped->setTextFormat(Qt::RichText);
    m_swapped->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_counts->setObjectName("Pair counts");
    for (QLabel* label : {m_swapped, m_counts}) {
        label->setWordWrap(true);
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }
    auto* trial = new QHBoxLayout;
    addLabelled(*trial, tr("Try a sentence"), m_sentence, 1);
    addLabelled(*trial, "→", m_swapped, 1);

    auto* left = new QVBoxLayout;
    left->addLayout(makeChoiceRow());
    left->addWidget(new NoticeBar("Pairs notice", link, {Channel::Pairs}));
    left->addWidget(m_counts);
    left->addWidget(m_preview, 1);
    left->addLayout(trial);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 4, 0, 0);
    layout->setSpacing(12);
    left->setSpacing(6);
    layout->addLayout(left, 1);
    layout->addWidget(new WordListPanel(flow));

    m_rest.setSingleShot(true);
    m_rest.setInterval(300);
    connect(&m_rest, &QTimer::timeout, this, &DataPage::fetch);
    connect(m_sentence, &QLineEdit::textChanged, this, &DataPage::trySentence);
    connect(&flow, &TrainingFlow::controlsChanged, this, [this] {
        trySentence();
        m_rest.start();
    });
    connect(&link, &WorkerLink::ended, this, [this](Channel channel) {
        if (channel == Channel::Pairs && m_counts->text().isEmpty()) {
            m_asked.reset();
            m_preview->setPlainText(tr("Choose other pairs or words to see them here."));
        }
    });
    trySentence();
}

QLayout* DataPage::makeChoiceRow() {
    QComboBox* positives = choiceBox<Positives>(
        tr("Positives"), tr("What each premise is pulled toward"),
        {{tr("Entailment"), tr("A hypothesis that follows from it, as in the paper")},
         {tr("Neutral"), tr("An ablation: a hypothesis that may or may not be true")},
         {tr("Contradiction"), tr("An ablation: a hypothesis that cannot be true")},
         {tr("Dropout"), tr("An ablation: each gendered sentence is its own positive")}},
        [this](Positives chosen) {
            m_flow.edit([=](TrainRequest& controls) { controls.pairs.positives = chosen; });
        });
    auto* limit = named(new QSpinBox, tr("Pair limit"),
                        tr("Train on a sample of so many gendered pairs, for a quick try"));
    limit->setRange(0, 9'999'999);
    limit->setSingleStep(100);
    limit->setSpecialValueText(tr("All"));
    limit->setKeyboardTracking(false);
    auto* save = named(new QPushButton(tr("Export…")), tr("Export pairs"),
                       tr("Write the pairs and their swaps in the MABEL authors' five columns"));
    auto* row = new QHBoxLayout;
    addLabelled(*row, tr("Pairs"), new PairsPicker(m_flow));
    addLabelled(*row, tr("Positives"), positives);
    addLabelled(*row, tr("Use"), limit);
    row->addWidget(new ActivityBar("Pairs activity", m_link, {Channel::Pairs}), 1);
    row->addWidget(save);

    connect(limit, &QSpinBox::valueChanged, this, [this](int value) {
        m_flow.edit([=](TrainRequest& controls) { controls.pairs.limit = value; });
    });
    connect(save, &QPushButton::clicked, this, &DataPage::exportPairs);
    connect(&m_flow, &TrainingFlow::controlsChanged, this, [this, positives, limit] {
        const QSignalBlocker quiet(limit);
        positives->setCurrentIndex(static_cast<int>(m_flow.controls().pairs.positives));
        limit->setValue(m_flow.controls().pairs.limit);
    });
    return row;
}

void DataPage::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    fetch();
}

void DataPage::trySentence() {
    const std::string text =
        (m_sentence->text().isEmpty() ? m_sentence->placeholderText() : m_sentence->text())
            .toStdString();
    try {
        const Swapper swapper(wordPairs(m_flow.controls().pairs.words));
        m_swapped->setText(markedHtml({text, swapper.swap(text)}, true));
    } catch (const InputError&) {
        m_swapped->setText(tr("Mend the word list first."));
    }
}

void DataPage::fetch() {
    if (!isVisible() || m_asked == m_flow.controls().pairs) {
        return;
    }
    m_asked = m_flow.controls().pairs;
    m_counts->clear();
    const auto work = [this, choice = *m_asked](Workbench& /*workbench*/, const Progress& progress,
                                                const WorkerLink::Post& post) {
        const TrainingPairs pairs = loadTrainingPairs(choice, progress);
        post([this, counts = qt(describe(pairs, choice.positives)),
              html = previewHtml(pairs, choice.words)] {
            m_counts->setText(counts);
            m_preview->setHtml(html);
        });
    };
    m_link.request(Channel::Pairs, Urgency::Interactive, work);
}

void DataPage::exportPairs() {
    const QString file =
        QFileDialog::getSaveFileName(this, tr("Export the pairs"), "pairs.csv", tr("CSV (*.csv)"));
    if (file.isEmpty()) {
        return;
    }
    const auto work = [this, file, choice = m_flow.controls().pairs](Workbench& workbench,
                                                                     const Progress& progress,
                                                                     const WorkerLink::Post& post) {
        requireNotASource(workbench, file.toStdString());
        savePairs(loadTrainingPairs(choice, progress).rows, file.toStdString());
        post([this, file] { emit done(tr("Exported %1").arg(file)); });
    };
    m_link.request(Channel::Export, Urgency::Interactive, work);
}

} // namespace headway
