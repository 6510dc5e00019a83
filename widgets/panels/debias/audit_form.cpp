#include "widgets/panels/debias/audit_form.h"

#include "core/base/names.h"
#include "sessions/audit_plan.h"
#include "widgets/controls/number_list.h"
#include "widgets/panels/debias/recipe_form.h"
#include "widgets/training_flow.h"

#include <QPushButton>

#include <algorithm>

namespace headway {
namespace {

QString explanationOf(AuditBenchmark benchmark) {
    const std::array explanations{
        AuditForm::tr("How often a stereotyped word is preferred, and language ability"),
        AuditForm::tr("How often the more stereotyping of two sentences is the likelier"),
        AuditForm::tr("How much nearer two sets of sentences lie to either gender"),
        AuditForm::tr("The masked-LM head fills in WinoBias's pronouns. Nothing is trained."),
        AuditForm::tr("After fine-tuning on SNLI: does an occupation imply a gender?"),
        AuditForm::tr("After fine-tuning on GAP: pronouns for and against the stereotype"),
        AuditForm::tr("Occupations from biographies. Give its file under Data."),
        AuditForm::tr("Inference on captions. Bias-NLI reports it too.")};
    const auto place = static_cast<std::size_t>(benchmark);
    return place < explanations.size() ? explanations.at(place)
                                       : AuditForm::tr("A GLUE task, which measures quality");
}

} // namespace

AuditForm::AuditForm(AuditFlow& flow, AuditFlow::Page page, const TrainingFlow& training)
    : SettingsForm([&flow, page] { return flow.state(page).controls.request; },
                   [this](const Change& edit) { change(edit); }),
      m_flow(flow), m_page(page) {
    if (page == AuditFlow::Audits) {
        addModel(tr("Audit reference"),
                 tr("A Hugging Face name or a folder. Changes are measured from this model."),
                 tr("Choose reference folder"));
        addOtherModels();
    } else {
        addModel(tr("Ablation base"), tr("The encoder that every variant is trained from"),
                 tr("Choose ablation base folder"));
        addStudies();
        addTraining(training);
    }
    addPrecisionAndSeed(tr("Decides the trainings, the samples and the intervals"));
    addBenchmarks();
    addData();
    addBudgets();
    connect(&flow, &AuditFlow::controlsChanged, this, [this] { refresh(); });
}

void AuditForm::change(const Change& edit) {
    m_flow.edit(m_page, [&](AuditControls& controls) { edit(controls.request); });
}

template <typename T>
QCheckBox* AuditForm::makeMember(const QString& name, const QString& tooltip, T value,
                                 const Setting<std::vector<T>>& list) {
    auto* box = named(new QCheckBox(name), name, tooltip);
    connect(box, &QCheckBox::clicked, this, [this, value, list](bool on) {
        change([&](AuditRequest& request) {
            std::erase(list(request), value);
            if (on) {
                list(request).push_back(value);
            }
        });
    });
    follow([box, value, list](AuditRequest& request) {
        box->setChecked(std::ranges::count(list(request), value) > 0);
    });
    return box;
}

void AuditForm::addOtherModels() {
    auto* others = new QWidget;
    auto* column = new QVBoxLayout(others);
    column->setContentsMargins({});
    placeWide(tr("Beside"), {others});
    // There is always an empty box for one more.
    follow([this, column](AuditRequest& request) {
        const std::vector<ModelChoice>& versus = request.versus;
        while (m_others.size() <= versus.size()) {
            addOtherModel(*column);
        }
        for (std::size_t i = 0; i < m_others.size(); ++i) {
            const std::string name = i < versus.size() ? versus[i].name : "";
            m_others[i]->parentWidget()->setVisible(i <= versus.size() || m_others[i]->hasFocus());
            if (m_others[i]->modelName() != name) {
                m_others[i]->setEditText(qt(name));
            }
        }
    });
}

void AuditForm::addOtherModel(QVBoxLayout& column) {
    const std::size_t place = m_others.size();
    auto* picker = new EncoderPicker(tr("Audited model %1").arg(place + 1),
                                     tr("A model to set beside the reference. It may stay empty."));
    picker->lineEdit()->setPlaceholderText(tr("Add a model"));
    auto* folder = named(new QToolButton, tr("Choose folder of audited model %1").arg(place + 1),
                         tr("Choose a model's folder"));
    folder->setText(tr("Folder…"));
    auto* line = new QWidget;
    auto* row = new QHBoxLayout(line);
    row->setContentsMargins({});
    row->addWidget(picker, 1);
    row->addWidget(folder);
    column.addWidget(line);
    if (!m_others.empty()) {
        setTabOrder(m_others.back()->parentWidget()->findChild<QToolButton*>(), picker);
        setTabOrder(picker, folder);
    }
    m_others.push_back(picker);
    connect(folder, &QToolButton::clicked, picker, &ModelPicker::chooseFolder);
    connect(picker, &QComboBox::editTextChanged, this, [this, picker, place] {
        change([&](AuditRequest& request) {
            std::vector<ModelChoice>& versus = request.versus;
            versus.resize(std::max(versus.size(), place + 1));
            if (versus[place].name != picker->modelName()) {
                versus[place] = {picker->modelName()};
            }
            while (!versus.empty() && versus.back().name.empty()) {
                versus.pop_back();
            }
        });
    });
}

void AuditForm::addStudies() {
    const Setting<std::vector<Study>> studies = [](AuditRequest & request) -> auto& {
        return request.ablation->studies;
    };
    auto* batches = named(new NumberList(false), tr("Batch sizes"),
                          tr("The sizes of the batch study, beside the training's own"));
    const std::vector<int> usual = Ablation().batches;
    batches->setDefaults({usual.begin(), usual.end()});
    placeWide(tr("Studies"),
              {makeMember(tr("Losses"), tr("Leave out each loss in turn"), Study::Losses, studies),
               makeMember(tr("Positives"), tr("Train on neutral, contradiction and dropout pairs"),
                          Study::Data, studies),
               makeMember(tr("Batches"), tr("Train with other batch sizes"), Study::Batch, studies),
               batches});
    connect(batches, &QLineEdit::editingFinished, this, [this, batches, usual] {
        const std::vector<double> typed = batches->numbers();
        change([&](AuditRequest& request) {
            request.ablation->batches =
                typed.empty() ? usual : std::vector<int>(typed.begin(), typed.end());
        });
    });
    follow([batches](AuditRequest& request) {
        const Ablation& own = *request.ablation;
        batches->setNumbers({own.batches.begin(), own.batches.end()});
        batches->setEnabled(std::ranges::count(own.studies, Study::Batch) > 0);
    });
}

void AuditForm::addTraining(const TrainingFlow& training) {
    auto* pairs = new SourcePicker(tr("Ablation pairs"), tr("The sentence pairs to train on"));
    pairs->addCatalogue(CatalogueKind::SentencePairs);
    auto* copy =
        named(new QToolButton, tr("Copy training settings"),
              tr("Take the pairs, the words and the recipe from the Data and Train pages"));
    copy->setText(tr("As in Train"));
    placeWide(tr("Pairs"), {pairs, copy});
    connect(pairs, &SourcePicker::chosen, this, [this, pairs] {
        change([&](AuditRequest& own) { own.ablation->training.pairs.data = pairs->sources(); });
    });
    connect(copy, &QToolButton::clicked, this, [this, &training] {
        change([&](AuditRequest& request) {
            TrainRequest& own = request.ablation->training;
            own = {.pairs = training.controls().pairs,
                   .recipe = training.controls().recipe,
                   .out = own.out};
        });
    });
    follow([pairs](AuditRequest& request) {
        const std::vector<std::string>& chosen = request.ablation->training.pairs.data;
        pairs->setSources(chosen.empty() ? std::vector<std::string>{defaultPairs} : chosen);
    });
    place(makeCount(tr("Pair budget"), tr("Train on a sample of only so many pairs"), tr("All"),
                    [](AuditRequest& own) -> int& { return own.ablation->training.pairs.limit; }));
    place(
        makeCount(tr("MABEL epochs"), tr("Each variant's passes over its pairs"), {},
                  [](AuditRequest& own) -> int& { return own.ablation->training.recipe.epochs; }));
    QLineEdit* out =
        makeText(tr("Variants folder"),
                 tr("Holds a folder for each variant. One that is trained there is not trained "
                    "again. Left empty, it is made in %1.")
                     .arg(qt(TrainingFlow::modelsFolder())),
                 [](AuditRequest& own) -> std::string& { return own.ablation->training.out; });
    out->setPlaceholderText(tr("A folder named for the model"));
    placeWide(tr("Output"), {out, browseButton(out, tr("Choose variants folder"), Browse::Folder)});
}

void AuditForm::addBenchmarks() {
    constexpr int columns = 4;
    auto* boxes = new QWidget;
    auto* grid = new QGridLayout(boxes);
    grid->setContentsMargins(0, 4, 0, 0);
    grid->setVerticalSpacing(0);
    grid->addWidget(new QLabel(m_page == AuditFlow::Audits
                                   ? tr("Benchmarks (with none ticked, all that have data)")
                                   : tr("Benchmarks (with none ticked, the first three)")),
                    0, 0, 1, columns);
    for (int i = 0; i < std::ssize(enumNames(AuditBenchmark())); ++i) {
        const auto benchmark = static_cast<AuditBenchmark>(i);
        grid->addWidget(makeMember(qt(titleOf(benchmark)), explanationOf(benchmark), benchmark,
                                   member(&AuditRequest::benchmarks)),
                        1 + i / columns, i % columns);
    }
    placeAcross(boxes);
}

void AuditForm::addData() {
    auto* subject = named(new QComboBox, tr("Data for"),
                          tr("The benchmark or task whose data stands beside this. With all, that "
                             "is a folder with the data of several."));
    subject->addItem(tr("all"), QString());
    for (const std::string& name : auditDataNames()) {
        subject->addItem(qt(name), qt(name));
    }
    subject->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    subject->setMinimumContentsLength(6);
    auto* path = named(new QLineEdit, tr("Audit data"),
                       tr("A file or a folder. Left empty, it is the published data."));
    path->setPlaceholderText(tr("As published"));
    placeWide(tr("Data"), {subject, path, browseButton(path, tr("Choose data file"), Browse::File),
                           browseButton(path, tr("Choose data folder"), Browse::Folder)});

    const auto isShown = [subject](const std::string& entry) {
        return qt(splitAtName(entry).first) == subject->currentData().toString();
    };
    const auto sourceIn = [isShown](const AuditRequest& request) {
        const auto entry = std::ranges::find_if(request.data, isShown);
        return entry == request.data.end() ? QString() : qt(splitAtName(*entry).second);
    };
    connect(subject, &QComboBox::currentIndexChanged, this, [this] { refresh(); });
    connect(path, &QLineEdit::textChanged, this, [=, this] {
        const QString source = path->text().trimmed();
        const QString name = subject->currentData().toString();
        change([&](AuditRequest& request) {
            if (source != sourceIn(request)) {
                std::erase_if(request.data, isShown);
                if (!source.isEmpty()) {
                    request.data.push_back(
                        (name.isEmpty() ? source : name + "=" + source).toStdString());
                }
            }
        });
    });
    follow([path, sourceIn](AuditRequest& request) {
        if (path->text().trimmed() != sourceIn(request)) {
            path->setText(sourceIn(request));
        }
    });
}

void AuditForm::addBudgets() {
    QLineEdit* limit = makeText(
        tr("Score only"), tr("The rows or items to score, as in 1000,stereoset=0, where 0 is all"),
        member(&AuditRequest::limit));
    limit->setPlaceholderText(tr("All"));
    placeWide(limit->accessibleName(), {limit});
    auto* recipe = new RecipeForm(false);
    placeAcross(recipe);
    connect(recipe, &RecipeForm::edited, this, [this, recipe] {
        change([&](AuditRequest& request) { request.recipe = recipe->recipe(); });
    });
    QLineEdit* rows = makeText(
        tr("Task rows"), tr("Row budgets of single tasks, as in snli=10000,gap=1000; 0 is all"),
        member(&AuditRequest::rows));
    rows->setPlaceholderText(tr("The row budget, for every task"));
    placeWide(rows->accessibleName(), {rows});
    QWidget* seeds = makeCount(tr("Seeds"), tr("Fine-tune so many times, and report the mean"), {},
                               member(&AuditRequest::seeds));
    QWidget* pairs = makeCount<std::int64_t>(tr("NLI pairs"), tr("Bias-NLI's pairs to sample"),
                                             tr("All"), member(&AuditRequest::pairs));
    place(seeds);
    place(pairs);
    follow([=](AuditRequest& request) {
        const bool fineTunes = mayFineTune(request);
        if (recipe->recipe() != request.recipe) {
            recipe->setRecipe(request.recipe);
        }
        for (QWidget* control : std::array<QWidget*, 4>{recipe, rows, seeds, pairs}) {
            control->setEnabled(fineTunes);
        }
    });
}

} // namespace headway
