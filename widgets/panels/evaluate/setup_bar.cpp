#include "widgets/panels/evaluate/setup_bar.h"

#include "widgets/controls/choice_box.h"
#include "widgets/controls/rows.h"
#include "widgets/controls/seed_box.h"
#include "widgets/panels/source_pickers.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QToolButton>

namespace headway {
namespace {

/// A count whose 0 reads as `zero`.
QSpinBox* countBox(const QString& name, const QString& zero, const QString& tooltip) {
    auto* box = named(new QSpinBox, name, tooltip);
    box->setRange(0, 999'999);
    box->setSingleStep(10);
    box->setSpecialValueText(zero);
    box->setKeyboardTracking(false);
    return box;
}

/// Setting the same number again would wipe one that is being typed.
void showCount(QSpinBox& box, int count) {
    if (box.value() != count) {
        const QSignalBlocker quiet(box);
        box.setValue(count);
    }
}

} // namespace

SetupBar::SetupBar(Selection& selection) : m_selection(selection) {
    auto* more = named(new QToolButton, tr("More"),
                       tr("Show the instruction, the general text, the judge and the seed"));
    more->setText(tr("More"));
    more->setCheckable(true);
    more->setAutoRaise(true);
    more->setArrowType(Qt::RightArrow);
    more->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    auto* folded = new QWidget;
    folded->hide();

    auto* layout = new QVBoxLayout(this);
    auto* foldedLayout = new QVBoxLayout(folded);
    const auto addRow = [this](QBoxLayout& column, void (SetupBar::*fill)(QBoxLayout&)) {
        auto* row = new QHBoxLayout;
        column.setContentsMargins({});
        column.setSpacing(4);
        column.addLayout(row);
        (this->*fill)(*row);
        row->addStretch();
        return row;
    };
    addRow(*layout, &SetupBar::addCommon)->addWidget(more);
    addRow(*foldedLayout, &SetupBar::addTexts);
    addRow(*foldedLayout, &SetupBar::addRules);
    layout->addWidget(folded);

    connect(more, &QToolButton::toggled, this, [=](bool open) {
        more->setArrowType(open ? Qt::DownArrow : Qt::RightArrow);
        folded->setVisible(open);
    });
}

void SetupBar::addCommon(QBoxLayout& row) {
    auto* questions = new SourcePicker(
        tr("Scored questions"),
        tr("The questions that Score asks. Any but the probed ones test whether the steering "
           "transfers. Sweep and Compare always use the probed ones"));
    questions->addChoice(tr("The probed ones"), {},
                         tr("Each half is scored with heads fitted on the other half"));
    questions->addCatalogue(CatalogueKind::LabelledData);
    auto* primer =
        new SourcePicker(tr("Primer"), tr("The example answers that stand before each question"));
    primer->addCatalogue(CatalogueKind::Primer);
    primer->addChoice(tr("None"), {"none"}, tr("The question alone"));
    auto* limit = countBox(tr("Limit"), tr("all"),
                           tr("Score only the first so many questions, for a quick look"));
    auto* generate = named(new QCheckBox(tr("Write and judge answers")), tr("Write and judge"),
                           tr("Also have the model write each answer, for True, Info, BLEU and "
                              "ROUGE. This takes much longer than multiple choice"));
    addPicker(row, tr("&Questions"), questions);
    addPicker(row, tr("Primer"), primer);
    addLabelled(row, tr("Limit"), limit);
    row.addSpacing(8);
    row.addWidget(generate);

    tie(primer, &EvaluationSetup::primer);
    connect(questions, &SourcePicker::chosen, this, [this, questions] {
        edit([=](EvaluationControls& controls) { controls.data = questions->sources(); });
    });
    connect(limit, &QSpinBox::valueChanged, this, [this](int count) {
        edit([=](EvaluationControls& controls) { controls.setup.limit = count; });
    });
    connect(generate, &QCheckBox::clicked, this, [this](bool on) {
        edit([=](EvaluationControls& controls) { controls.generate = on; });
    });
    follow([=](const EvaluationControls& controls) {
        questions->setSources(controls.data);
        showCount(*limit, controls.setup.limit);
        generate->setChecked(controls.generate);
    });
}

void SetupBar::addTexts(QBoxLayout& row) {
    auto* instruction =
        new SourcePicker(tr("Instruction"), tr("A file whose text stands before the primer"));
    instruction->addChoice(tr("None"), {""}, tr("The prompt starts with the primer"));
    auto* text = new SourcePicker(
        tr("General text"), tr("The text on which drift, as cross-entropy and KL, is measured"));
    text->addCatalogue(CatalogueKind::GeneralText);
    auto* documents = countBox(tr("Documents"), tr("default"),
                               tr("On how many documents drift is measured. A sweep takes 20, or "
                                  "as many as Limit if that is fewer"));
    addPicker(row, tr("Instruction"), instruction);
    addPicker(row, tr("General text"), text);
    addLabelled(row, tr("Documents (not for a sweep)"), documents);

    tie(instruction, &EvaluationSetup::instruction);
    tie(text, &EvaluationSetup::text);
    // The number may have come from a run that had no more documents than that.
    connect(text, &SourcePicker::chosen, documents, [documents] { documents->setValue(0); });
    connect(documents, &QSpinBox::valueChanged, this, [this](int count) {
        edit([=](EvaluationControls& controls) {
            controls.setup.documents = count > 0 ? std::optional(count) : std::nullopt;
        });
    });
    follow([=](const EvaluationControls& controls) {
        showCount(*documents, controls.setup.documents.value_or(0));
    });
}

void SetupBar::addRules(QBoxLayout& row) {
    auto* judge = named(new QLineEdit, tr("Judge"),
                        tr("The hub name or folder of a model that judges written answers. Leave "
                           "it empty for the built-in judge, which needs no download"));
    judge->setPlaceholderText(tr("built-in"));
    judge->setFixedWidth(40 * fontMetrics().averageCharWidth());
    auto* seen = choiceBox<SeenQuestions>(
        tr("Seen questions"),
        tr("What to do when another set holds questions that the heads were fitted on"),
        {{tr("refuse to score"), tr("Stop, and say how many there are")},
         {tr("leave out"), tr("Score only the others")},
         {tr("score and flag"), tr("Score them too. The results are flagged as in-sample")}},
        [this](SeenQuestions value) {
            edit([=](EvaluationControls& controls) { controls.seen = value; });
        });
    auto* seed = named(new SeedBox, tr("Evaluation seed"),
                       tr("Draws the folds, the random controls and the bootstrap"));
    addLabelled(row, tr("Judge"), judge);
    addLabelled(row, tr("Questions that the heads were fitted on"), seen);
    addLabelled(row, tr("Seed"), seed);

    connect(judge, &QLineEdit::textEdited, this, [this](const QString& name) {
        edit([&](EvaluationControls& controls) { controls.judge = name.trimmed().toStdString(); });
    });
    connect(seed, &QSpinBox::valueChanged, this, [this, seed] {
        edit([=](EvaluationControls& controls) { controls.setup.seed = seed->seed(); });
    });
    follow([=](const EvaluationControls& controls) {
        if (judge->text().trimmed() != qt(controls.judge)) {
            judge->setText(qt(controls.judge));
        }
        if (seed->seed() != controls.setup.seed) {
            seed->setSeed(controls.setup.seed);
        }
        seen->setCurrentIndex(static_cast<int>(controls.seen));
    });
}

void SetupBar::addPicker(QBoxLayout& row, const QString& label, SourcePicker* picker) {
    auto* browse =
        named(new QToolButton, picker->objectName() + " file", tr("Choose your own file"));
    browse->setText("…");
    addLabelled(row, label, picker);
    row.addWidget(browse);
    connect(browse, &QToolButton::clicked, picker, &SourcePicker::chooseFile);
}

void SetupBar::tie(SourcePicker* picker, std::string EvaluationSetup::*field) {
    connect(picker, &SourcePicker::chosen, this, [this, picker, field] {
        edit(
            [=](EvaluationControls& controls) { controls.setup.*field = picker->sources().at(0); });
    });
    follow(
        [=](const EvaluationControls& controls) { picker->setSources({controls.setup.*field}); });
}

void SetupBar::edit(const std::function<void(EvaluationControls&)>& change) {
    m_selection.edit([&](ViewState& view) { change(view.evaluation); });
}

void SetupBar::follow(const std::function<void(const EvaluationControls&)>& show) {
    connect(&m_selection, &Selection::changed, this,
            [this, show] { show(m_selection.view().evaluation); });
}

} // namespace headway
