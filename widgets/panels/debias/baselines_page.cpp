#include "widgets/panels/debias/baselines_page.h"

#include "core/base/format.h"
#include "widgets/panels/activity_bar.h"
#include "widgets/panels/debias/compare_offers.h"
#include "widgets/panels/debias/pairs_picker.h"
#include "widgets/panels/debias/settings_form.h"
#include "widgets/panels/evaluate/table_panel.h"
#include "widgets/panels/notice_bar.h"
#include "widgets/plots/directions_plot.h"
#include "widgets/training_flow.h"

#include <QPushButton>

namespace headway {
namespace {

/// In the list of methods, it follows those of ProjectionMethod.
constexpr int cdaItem = 2;

class BaselineForm : public SettingsForm<BaselineControls> {
public:
    BaselineForm(BaselineFlow& flow, TrainingFlow& training)
        : SettingsForm([&flow] { return flow.controls(); },
                       [&flow](const Change& change) { flow.edit(change); }) {
        connect(&flow, &BaselineFlow::controlsChanged, this, [this] { refresh(); });
        addMethod(flow);
        addModel(tr("Base model"),
                 tr("The encoder to debias: a Hugging Face name or a folder. It is left as it is."),
                 tr("Choose base folder"));
        placeWide(tr("Pairs"), {new PairsPicker(training)});
        placeWide({}, {pairsSummary(training)});
        addCount(tr("Components"), tr("How many principal components Sent-Debias removes"),
                 &ProjectionRecipe::components, ProjectionMethod::SentDebias);
        addCount(tr("Rounds"), tr("How many classifiers INLP fits; each removes one direction"),
                 &ProjectionRecipe::rounds, ProjectionMethod::Inlp);
        addPrecisionAndSeed(tr("Picks the sentences that INLP holds out"));
        addOutput();
        setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    }

private:
    void addMethod(BaselineFlow& flow) {
        QComboBox* method = choiceBox<int>(
            tr("Baseline method"), tr("The methods that MABEL is compared with"),
            {{"Sent-Debias", tr("Projects out the principal components of the differences between "
                                "the sentences and their swaps")},
             {"INLP", tr("Projects out one linear gender classifier's direction after another")},
             {"CDA", tr("Trains by the masked-LM loss alone, on the sentences and their swaps")}},
            [&flow](int item) {
                flow.edit([=](BaselineControls& controls) {
                    controls.cda = item == cdaItem;
                    if (!controls.cda) {
                        controls.recipe.method = static_cast<ProjectionMethod>(item);
                    }
                });
            });
        placeWide(tr("Method"), {method});
        follow([method](BaselineControls& controls) {
            method->setCurrentIndex(controls.cda ? cdaItem
                                                 : static_cast<int>(controls.recipe.method));
        });
    }

    void addCount(const QString& name, const QString& tooltip, int ProjectionRecipe::*count,
                  ProjectionMethod method) {
        QWidget* box = makeCount(name, tooltip, {}, [count](BaselineControls& controls) -> int& {
            return controls.recipe.*count;
        });
        place(box);
        follow([box, method](BaselineControls& controls) {
            box->setEnabled(!controls.cda && controls.recipe.method == method);
        });
    }

    void addOutput() {
        QLineEdit* out =
            makeText(tr("Output folder"),
                     tr("A new or empty folder for the model. Left empty, a new one is made in %1.")
                         .arg(qt(TrainingFlow::modelsFolder())),
                     member<std::string>(&BaselineControls::out));
        out->setPlaceholderText(tr("A new folder, named for the model"));
        placeWide(tr("Output"),
                  {out, browseButton(out, tr("Choose output folder"), Browse::Folder)});
    }
};

} // namespace

BaselinesPage::BaselinesPage(WorkerLink& link, SessionFlow& session, TrainingFlow& training)
    : m_flow(new BaselineFlow(link, session, training, this)),
      m_start(emboldened(named(new QPushButton, tr("Make baseline"),
                               tr("Write a debiased copy of the model. CDA is a training, so for "
                                  "it this turns to the Train page.")))),
      m_cancel(named(new QPushButton(tr("Cancel")), tr("Cancel baseline"),
                     tr("Stop. No model is written."))),
      m_offers(new CompareOffers), m_status(paragraph("Baseline status")),
      m_plot(new DirectionsPlot), m_table(new TablePanel(tr("Baseline"))) {
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_start);
    buttons->addWidget(m_cancel);
    auto* left = new QVBoxLayout;
    left->addWidget(new BaselineForm(*m_flow, training));
    left->addLayout(buttons);
    left->addWidget(new ActivityBar("Baseline activity", link, {Channel::Baseline}));
    left->addWidget(m_offers);
    left->addStretch(1);
    auto* right = new QVBoxLayout;
    right->addWidget(
        new NoticeBar("Baseline notice", link, {Channel::Baseline, Channel::BaselineRun}));
    right->addWidget(m_status);
    right->addWidget(m_plot, 3);
    right->addWidget(m_table, 2);
    right->addStretch();
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 4, 0, 0);
    layout->setSpacing(16);
    layout->addLayout(left);
    layout->addLayout(right, 1);
    left->setSpacing(6);
    right->setSpacing(6);

    connect(m_start, &QPushButton::clicked, m_flow, &BaselineFlow::start);
    connect(m_cancel, &QPushButton::clicked, m_flow, &BaselineFlow::stop);
    connect(m_table, &TablePanel::exportRequested, this, &BaselinesPage::exportRequested);
    connect(m_flow, &BaselineFlow::changed, this, &BaselinesPage::refresh);
    connect(m_flow, &BaselineFlow::controlsChanged, this, &BaselinesPage::nameStart);
    nameStart();
    refresh();
}

void BaselinesPage::nameStart() {
    m_start->setText(m_flow->controls().cda ? tr("Set up in Train") : tr("Make model"));
}

void BaselinesPage::refresh() {
    const std::optional<BaselineRun>& run = m_flow->run();
    m_start->setEnabled(!m_flow->working());
    m_cancel->setEnabled(m_flow->working());
    m_offers->setVisible(run.has_value());
    m_plot->setVisible(run.has_value());
    m_table->setVisible(run.has_value());
    if (!run) {
        m_status->setText(tr("Choose a method, and press the bold button. The new model is then "
                             "offered wherever a model is. The starter pairs are for trying it; "
                             "to lessen a model's bias, choose SNLI or MNLI."));
        return;
    }
    const BaselineRequest& request = run->request;
    const ProjectionFindings& found = run->findings;
    m_status->setText(tr("Run %1 · %2 on %3 · %4. The model is in %5\n%6")
                          .arg(QString::number(run->id), qt(Path(request.model.name).filename()),
                               qt(run->dataTitle), qt(found.summary()), qt(request.out),
                               qt(join(found.notes, " ")))
                          .trimmed());
    m_offers->setModels({qt(request.model.name), qt(request.out)});
    m_plot->setFindings(found);
    m_table->setTable(found.table());
}

} // namespace headway
