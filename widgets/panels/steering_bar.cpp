#include "widgets/panels/steering_bar.h"

#include "core/base/format.h"
#include "core/data/messages.h"
#include "core/model/site_grid.h"
#include "sessions/concept_controls.h"
#include "widgets/controls/choice_box.h"
#include "widgets/controls/number_slider.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/ladder_dialog.h"

#include <QCheckBox>
#include <QToolButton>

#include <cmath>

namespace headway {
namespace {

/// What a control calls to set one field of the steering.
template <typename Value, typename Field>
auto setter(Selection& selection, Field Steering::*field) {
    return [&selection, field](Value value) {
        selection.edit([&](ViewState& view) { view.steering.*field = value; });
    };
}

/// Lets the α slider reach over the sweep's grid, and marks where the model breaks down.
void showBreakdown(NumberSlider& alpha, const Selection& selection) {
    const ViewState& view = selection.view();
    const SweepRunPtr& run = selection.sweep();
    const int topK = view.steering.topCount(selection.probes()->result.grid);
    const double budget = view.evaluation.tuning.klBudget;
    const double reach = std::clamp(run ? std::ceil(run->sweep.alphas.back()) : 0, 30.0, 999.0);
    alpha.setRange(-reach, reach, -999, 999);
    const auto limit = run && run->request.direction == view.steering.direction
                           ? breakdownAlpha(run->sweep, topK, budget)
                           : std::nullopt;
    const std::string noun = nounOf(selection.probes()->result.site);
    alpha.setMark(
        limit, qt(concat("How far each ", noun,
                         " is pushed toward the positive class, in standard "
                         "deviations.\n\nThe mark is where the model breaks down: by the "
                         "sweep, with the top ",
                         counted(topK, noun), " its drift on general text passes the KL budget of ",
                         budget, " at about α ", fixed(limit.value_or(0), 1), ".")));
}

} // namespace

SteeringBar::SteeringBar(Selection& selection, WorkerLink* link, AnswerFlow* flow) {
    auto* enabled = emboldened(
        named(new QCheckBox(tr("&Steer")), tr("Steer"), tr("Turn all steering on or off")));
    auto* topK = named(new NumberSlider(tr("Top heads"), 1, 0), tr("Top heads"),
                       tr("How many of the most accurate heads, or layers, are steered. Set it to "
                          "0 to steer only those that you pick"));
    auto* alpha =
        named(new NumberSlider(tr("Alpha"), 0.5, 1), tr("Alpha"),
              tr("How far each head or layer is pushed toward the positive class of the concept "
                 "on show, such as true, in standard deviations. Below "
                 "0 it is pushed toward the negative class"));
    auto* ladder = named(new QToolButton, tr("Ladder"),
                         tr("Answer the prompt at up to eight strengths at once, and pick one"));
    ladder->setText(tr("Ladder…"));
    auto* direction = choiceBox<DirectionKind>(
        tr("Direction"), tr("Which way each head or layer is pushed"),
        {{tr("mass mean"), tr("From the mean of the negative rows to that of the positive rows")},
         {tr("probe"), tr("Along the probe's weight")},
         {tr("random"), tr("A control: a random direction for each head, drawn from the seed")},
         {tr("CCS"),
          tr("Found by contrast-consistent search, which uses the labels only for its sign")}},
        setter<DirectionKind>(selection, &Steering::direction));
    auto* positions = choiceBox<Positions>(
        tr("Positions"), tr("Which tokens are pushed"),
        {{tr("answer"), tr("From the token that predicts the answer's first")},
         {tr("all"), tr("The prompt too, as in a model with the steering baked in")},
         {tr("reference"),
          tr("As the paper's code: from the question's end; the model writes A:")}},
        setter<Positions>(selection, &Steering::positions));

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(enabled);
    addLabelled(*row, tr("Top &K"), topK, 2);
    addLabelled(*row, tr("α"), alpha, 3);
    row->addWidget(ladder);
    addLabelled(*row, tr("Direction"), direction);
    addLabelled(*row, tr("Positions"), positions);

    connect(enabled, &QCheckBox::clicked, this, setter<bool>(selection, &Steering::enabled));
    connect(topK, &NumberSlider::edited, this, setter<int>(selection, &Steering::topK));
    const auto setAlpha = [&selection](double value) {
        selection.edit([&](ViewState& view) {
            Steering& steering = view.steering;
            const RunId shown = view.probeRun.value_or(0);
            setConcept(steering, {shown, true, value, steering.topK, steering.direction}, shown);
        });
    };
    connect(alpha, &NumberSlider::edited, this, setAlpha);
    if (link == nullptr) {
        ladder->hide();
    } else {
        auto* rungs = new LadderDialog(this, *link, selection);
        connect(rungs, &LadderDialog::picked, this, [&selection, flow, setAlpha](double value) {
            setAlpha(value);
            selection.edit([](ViewState& view) { view.steering.enabled = true; });
            // The controls may have stood so already.
            flow->ask();
        });
        connect(ladder, &QToolButton::clicked, rungs, &LadderDialog::open);
    }
    connect(&selection, &Selection::loaded, this, [=, &selection] {
        if (selection.probes()) {
            const int heads = selection.probes()->result.grid.count();
            topK->setRange(0, std::min(heads, std::max(32, heads / 4)), 0, heads);
        }
    });
    connect(&selection, &Selection::changed, this, [=, &selection] {
        ladder->setEnabled(!trimmed(selection.view().prompt).empty());
        if (selection.probes()) {
            const Steering& steering = selection.view().steering;
            enabled->setChecked(steering.enabled);
            topK->setValue(steering.topCount(selection.probes()->result.grid));
            showBreakdown(*alpha, selection);
            alpha->setValue(steering.alpha);
            direction->setCurrentIndex(static_cast<int>(steering.direction));
            positions->setCurrentIndex(static_cast<int>(steering.positions));
        }
    });
}

} // namespace headway
