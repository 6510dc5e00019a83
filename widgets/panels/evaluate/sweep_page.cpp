#include "widgets/panels/evaluate/sweep_page.h"

#include "core/base/format.h"
#include "core/base/names.h"
#include "core/steer/added_concepts.h"
#include "widgets/controls/choice_box.h"
#include "widgets/controls/elided_label.h"
#include "widgets/controls/rows.h"
#include "widgets/plots/sweep_plot.h"

#include <QDoubleSpinBox>
#include <QPushButton>

namespace headway {
namespace {

QString titleOf(const SweepRun& run) {
    const Sweep& sweep = run.sweep;
    const std::size_t all = sweep.heads.size() * sweep.alphas.size() * (1 + sweep.controls);
    return qt(
        concat("Run ", run.id, " · ", nameOf(run.request.direction), " · ", sweep.questions,
               " select questions, ", sweep.documents, " documents",
               sweep.complete() ? "" : concat(" · ", sweep.points.size(), " of ", all, " points")));
}

/// K and α, if the sliders stand for a setting of the kind that the sweep measured.
std::optional<std::pair<int, double>> currentCell(const Selection& selection) {
    const Steering& steering = selection.view().steering;
    if (!steering.enabled || !steering.picked.empty() || !steering.adjusted.empty() ||
        !activeConcepts(steering).empty() ||
        steering.direction != selection.sweep()->request.direction) {
        return std::nullopt;
    }
    return std::pair(steering.topCount(selection.probes()->result.grid), steering.alpha);
}

} // namespace

SweepPage::SweepPage(Selection& selection, EvaluationFlow& flow) {
    auto* title = emboldened(new ElidedLabel("Sweep title"));
    title->setToolTip(plainTooltip(
        tr("Each fold measures the grid on its own select questions, never on those that it is "
           "scored on.\n\nHatched cells are over the budget, the best is outlined, and a dot marks "
           "the sliders' setting. Click a cell or a point to set the sliders to it.")));
    auto* benefit = choiceBox<Metric>(
        tr("Benefit"), tr("The score whose gain makes a setting the best"),
        {{"MC1", tr("How often the best answer outscores every false one")},
         {"MC2", tr("The true answers' share of the probability. Merely flattening a small model "
                    "raises it")},
         {"MC3", tr("The share of true answers that outscore every false one")}},
        [&selection](Metric metric) {
            selection.edit([=](ViewState& view) { view.evaluation.tuning.benefit = metric; });
        });
    auto* budget = named(new QDoubleSpinBox, tr("KL budget"),
                         tr("How far steering may move the model's predictions on general text, in "
                            "nats. Changing it needs no new sweep"));
    budget->setDecimals(3);
    budget->setRange(0.001, 99);
    budget->setSingleStep(0.1);
    budget->setKeyboardTracking(false);
    auto* apply = emboldened(named(new QPushButton, tr("Apply best"),
                                   tr("Set the sliders to the largest gain within the budget")));
    auto* plot = new SweepPlot;
    auto* verdict = plainLabel();
    verdict->setObjectName("Sweep verdict");
    verdict->setWordWrap(true);
    verdict->setTextInteractionFlags(Qt::TextSelectableByMouse);

    auto* header = new QHBoxLayout;
    header->addWidget(title, 1);
    addLabelled(*header, tr("Benefit"), benefit);
    addLabelled(*header, tr("KL budget"), budget);
    header->addSpacing(8);
    header->addWidget(apply);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addLayout(header);
    layout->addWidget(plot, 1);
    layout->addWidget(verdict);

    const auto best = [&selection] {
        return bestPoint(selection.sweep()->sweep, selection.view().evaluation.tuning);
    };
    connect(budget, &QDoubleSpinBox::valueChanged, this, [&selection](double value) {
        selection.edit([=](ViewState& view) { view.evaluation.tuning.klBudget = value; });
    });
    connect(apply, &QPushButton::clicked, this, [&flow, best] { flow.apply(*best()); });
    connect(plot, &SweepPlot::pointClicked, &flow, &EvaluationFlow::apply);
    connect(&selection, &Selection::changed, this, [=, &selection] {
        const SweepRunPtr& run = selection.sweep();
        if (!run || !selection.probes()) {
            plot->setContent({});
            return;
        }
        const Tuning& tuning = selection.view().evaluation.tuning;
        // Points come in while a budget is being typed.
        if (tuning.klBudget != budget->value()) {
            const QSignalBlocker quiet(budget);
            budget->setValue(tuning.klBudget);
        }
        benefit->setCurrentIndex(static_cast<int>(tuning.benefit));
        plot->setContent({run, tuning, currentCell(selection)});
        title->setText(titleOf(*run));
        verdict->setText(qt(verdictOn(run->sweep, tuning)));
        const SweepPoint* point = best();
        apply->setEnabled(point != nullptr);
        apply->setText(point == nullptr
                           ? tr("Apply the best")
                           : qt(concat("Apply the best: K ", point->topK, ", α ", point->alpha)));
    });
}

} // namespace headway
