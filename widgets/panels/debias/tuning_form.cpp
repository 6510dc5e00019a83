#include "widgets/panels/debias/tuning_form.h"

#include "core/base/format.h"
#include "widgets/panels/debias/recipe_form.h"

#include <algorithm>

namespace headway {
namespace {

struct Offer {
    const char* label;
    const char* explanation;
    Task task;
    Assessment assessment = Assessment::Task;
    bool regression = false;

    bool isChosenIn(const DownstreamRequest& request) const {
        return assessment == request.assessment && task == request.task.task &&
               (task != Task::Own || regression == request.task.regression);
    }
};

constexpr std::array<Offer, 17> offers{{
    {"Bias-NLI, after SNLI", "Does an occupation imply a gender?", Task::Snli, Assessment::BiasNli},
    {"Bias-NLI, after MNLI", "The same, with MNLI to train on", Task::Mnli, Assessment::BiasNli},
    {"WinoBias, after GAP", "Pronouns for and against the stereotype, by a trained scorer",
     Task::Gap, Assessment::WinoBias},
    {"WinoBias, as a cloze", "The masked-LM head fills in the pronoun. Nothing is trained.",
     Task::Gap, Assessment::WinoCloze},
    {"Bias-in-Bios", "Occupations from biographies: a table of text, label and gender", Task::Bios},
    {"CoLA", "GLUE: is a sentence grammatical?", Task::Cola},
    {"SST-2", "GLUE: sentiment", Task::Sst2},
    {"MRPC", "GLUE: paraphrases", Task::Mrpc},
    {"QQP", "GLUE: duplicate questions", Task::Qqp},
    {"STS-B", "GLUE: similarity, from 0 to 5", Task::Stsb},
    {"MNLI", "GLUE: inference in several genres", Task::Mnli},
    {"QNLI", "GLUE: does a sentence answer a question?", Task::Qnli},
    {"RTE", "GLUE: entailment", Task::Rte},
    {"SNLI", "Inference on captions", Task::Snli},
    {"GAP", "Which name does a pronoun mean?", Task::Gap},
    {"Your own classes", "A table of texts or pairs, with labels", Task::Own},
    {"Your own numbers", "A table of texts or pairs, with numbers to regress on", Task::Own,
     Assessment::Task, true},
}};

bool readsTask(const DownstreamRequest& request) {
    return request.assessment != Assessment::WinoCloze &&
           (request.task.task != Task::Bios || request.predictions.empty());
}

bool trains(const DownstreamRequest& request) {
    return readsTask(request) && request.recipe.epochs > 0;
}

QString dataHint(const TaskChoice& task) {
    if (!(task.train + task.dev + task.test).empty()) {
        return qt(join({task.train, task.dev, task.test}, " ")).trimmed();
    }
    return task.task == Task::Own || task.task == Task::Bios
               ? TuningForm::tr("Choose a file or a folder")
               : TuningForm::tr("The published data");
}

std::vector<std::string> labelsIn(const QString& text) {
    std::vector<std::string> labels;
    for (const QString& label : text.split(',')) {
        if (!label.trimmed().isEmpty()) {
            labels.push_back(label.trimmed().toStdString());
        }
    }
    return labels;
}

} // namespace

TuningForm::TuningForm(TuningFlow& flow)
    : SettingsForm([&flow] { return flow.controls(); },
                   [&flow](const Change& change) { flow.edit(change); }),
      m_flow(flow) {
    connect(&flow, &TuningFlow::controlsChanged, this, [this] { refresh(); });
    addModel(tr("Model to fine-tune"),
             tr("An encoder, which is left as it is, or with 0 epochs a ready classifier: a "
                "Hugging Face name or a folder"),
             tr("Choose model folder"));
    addAssessment();
    addData();
    addRecipe();
    addScoring();
    addLabels();
    QLineEdit* out =
        makeText(tr("Classifier folder"),
                 tr("A new or empty folder that keeps the classifier, which "
                    "transformers loads. Left empty, it is removed once it is scored."),
                 member(&DownstreamRequest::out));
    out->setPlaceholderText(tr("The classifier is not kept"));
    QWidget* folder = browseButton(out, tr("Choose classifier folder"), Browse::Folder);
    placeWide(tr("Output"), {out, folder});
    enableWhen({out, folder}, trains);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
}

void TuningForm::addAssessment() {
    QComboBox* box =
        choiceBox<int>(tr("Assess"), tr("The task or the benchmark"), {}, [this](int i) {
            m_flow.edit([&offer = offers.at(i)](DownstreamRequest& controls) {
                if (controls.task.task != offer.task) {
                    controls.task = {offer.task};
                }
                if ((controls.assessment == Assessment::BiasNli) !=
                    (offer.assessment == Assessment::BiasNli)) {
                    controls.benchmarkData.clear();
                }
                controls.task.regression = offer.regression;
                controls.assessment = offer.assessment;
            });
        });
    for (const Offer& offer : offers) {
        box->addItem(offer.label);
        box->setItemData(box->count() - 1, plainTooltip(offer.explanation), Qt::ToolTipRole);
    }
    box->setMaxVisibleItems(box->count());
    placeWide(tr("Assess"), {box});
    follow([box](DownstreamRequest& controls) {
        const auto chosen = [&](const Offer& offer) { return offer.isChosenIn(controls); };
        box->setCurrentIndex(
            static_cast<int>(std::ranges::find_if(offers, chosen) - offers.begin()));
    });
}

void TuningForm::addData() {
    QLineEdit* source =
        makeText(tr("Task data"), tr("A folder or archive with the splits, or one file to split"),
                 [](DownstreamRequest& controls) -> std::string& { return controls.task.data; });
    const std::vector<QWidget*> ofTask{
        source, browseButton(source, tr("Choose task file"), Browse::File),
        browseButton(source, tr("Choose task folder"), Browse::Folder)};
    placeWide(tr("Task data"), ofTask);
    enableWhen(ofTask, readsTask);
    // The files of single splits come from a run of the command line, and give way to this.
    connect(source, &QLineEdit::textChanged, this, [this](const QString& text) {
        if (!text.isEmpty()) {
            m_flow.edit([](DownstreamRequest& controls) {
                TaskChoice& task = controls.task;
                task = {.task = task.task, .data = task.data, .regression = task.regression};
            });
        }
    });
    follow([source](DownstreamRequest& controls) {
        source->setPlaceholderText(dataHint(controls.task));
    });

    QLineEdit* sets =
        makeText(tr("Benchmark data"), tr("A folder of Bias-NLI's word lists or WinoBias's sets"),
                 member(&DownstreamRequest::benchmarkData));
    sets->setPlaceholderText(tr("The published data"));
    QWidget* folder = browseButton(sets, tr("Choose benchmark folder"), Browse::Folder);
    placeWide(tr("Benchmark"), {sets, folder});
    enableWhen({sets, folder},
               [](const auto& asked) { return asked.assessment != Assessment::Task; });

    QLineEdit* made = makeText(tr("Predictions"),
                               tr("For Bias-in-Bios: a table of gold, predicted and gender, which "
                                  "is scored in place of a model"),
                               member(&DownstreamRequest::predictions));
    QWidget* file = browseButton(made, tr("Choose predictions"), Browse::File);
    placeWide(tr("Predictions"), {made, file});
    enableWhen({made, file}, [](const auto& asked) { return asked.task.task == Task::Bios; });
}

void TuningForm::addRecipe() {
    auto* form = new RecipeForm(true);
    placeAcross(form);
    connect(form, &RecipeForm::edited, this, [this, form] {
        m_flow.edit([=](DownstreamRequest& controls) { controls.recipe = form->recipe(); });
    });
    follow([form](DownstreamRequest& controls) { form->setRecipe(controls.recipe); });
    enableWhen({form}, readsTask);
    addPrecisionAndSeed(tr("Decides the samples, the new head, the batches and the dropout"));
    QWidget* seeds =
        makeCount(tr("Seeds"), tr("Fine-tune so many times, from the seed on, and report the mean"),
                  {}, member(&DownstreamRequest::seeds));
    place(seeds);
    enableWhen({seeds}, trains);
}

void TuningForm::addScoring() {
    place(
        makeCount(tr("Scored rows"),
                  tr("Score a sample of only so many of the task's rows, and of WinoBias's twins"),
                  tr("All"), member(&DownstreamRequest::limit)));
    QWidget* pairs = makeCount<std::int64_t>(
        tr("Pairs"), tr("Of Bias-NLI's 1,936,512, sampled evenly over the occupations"), tr("All"),
        member(&DownstreamRequest::pairs));
    place(pairs);
    enableWhen({pairs}, [](const auto& asked) { return asked.assessment == Assessment::BiasNli; });
    QComboBox* split = choiceBox<bool>(
        tr("Split"), tr("Of WinoBias"),
        {{"test", tr("The one to report")}, {"dev", tr("For trying settings")}}, [this](bool dev) {
            m_flow.edit(
                [=](DownstreamRequest& controls) { controls.winoSplit = dev ? "dev" : "test"; });
        });
    place(split);
    follow([split](DownstreamRequest& controls) {
        split->setCurrentIndex(controls.winoSplit == "dev" ? 1 : 0);
        split->setEnabled(controls.assessment >= Assessment::WinoBias);
    });
}

void TuningForm::addLabels() {
    auto* labels = named(new QLineEdit, tr("Labels"),
                         tr("Names a ready classifier's outputs in their order, with commas"));
    labels->setPlaceholderText(tr("As its config.json has them"));
    placeWide(tr("Labels"), {labels});
    connect(labels, &QLineEdit::textEdited, this, [this](const QString& text) {
        m_flow.edit([&](DownstreamRequest& controls) { controls.labels = labelsIn(text); });
    });
    follow([labels](DownstreamRequest& controls) {
        if (labelsIn(labels->text()) != controls.labels) {
            labels->setText(qt(join(controls.labels, ", ")));
        }
        labels->setEnabled(readsTask(controls) && !trains(controls));
    });
}

void TuningForm::enableWhen(const std::vector<QWidget*>& controls, const Condition& condition) {
    follow([controls, condition](DownstreamRequest& request) {
        for (QWidget* control : controls) {
            control->setEnabled(condition(request));
        }
    });
}

} // namespace headway
