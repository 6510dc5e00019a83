#include "widgets/panels/evaluate/action_bar.h"

#include "core/base/format.h"
#include "widgets/controls/choice_box.h"
#include "widgets/controls/number_list.h"
#include "widgets/controls/rows.h"

#include <QPushButton>

namespace headway {

ActionBar::ActionBar(WorkerLink& link, Selection& selection, EvaluationFlow& flow)
    : m_link(link), m_selection(selection), m_flow(flow) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(4);
    addScoring(*row);
    auto* divider = new QFrame;
    divider->setFrameStyle(static_cast<int>(QFrame::VLine) | QFrame::Sunken);
    row->addSpacing(8);
    row->addWidget(divider);
    addSweeping(*row);
    row->addStretch();
}

void ActionBar::addScoring(QBoxLayout& row) {
    auto* steering = choiceBox<bool>(
        tr("Scored steering"), tr("The steering that Score and Drift measure"),
        {{tr("the sliders"), tr("As the Heads tab is set now")},
         {tr("each fold's best in the sweep"),
          tr("Each fold takes the K and α that did best on its own select questions, so the choice "
             "has seen no question that it is scored on. Sweeps first if need be")}},
        [this](bool tuned) {
            m_selection.edit([=](ViewState& view) { view.evaluation.tuned = tuned; });
        });
    steering->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    steering->setMinimumContentsLength(26);
    addLabelled(row, tr("Steering"), steering);
    emboldened(addButton(row, tr("Score"),
                         tr("Score the steering against the unsteered model and a random control "
                            "of the same size (F5)"),
                         [this] { m_flow.evaluate(EvaluationTask::Questions); }));
    addButton(row, tr("Drift"),
              tr("Measure only how far the steering moves the model on general text (F6)"),
              [this] { m_flow.evaluate(EvaluationTask::Drift); });

    connect(&m_selection, &Selection::changed, this, [this, steering] {
        const ViewState& view = m_selection.view();
        const ProbeRunPtr& probes = m_selection.probes();
        steering->setItemText(
            0, probes ? tr("sliders: %1").arg(qt(describe(view.steering, probes->result)))
                      : tr("the sliders"));
        steering->setCurrentIndex(view.evaluation.tuned ? 1 : 0);
    });
}

void ActionBar::addSweeping(QBoxLayout& row) {
    auto* heads = named(new NumberList(false), tr("Sweep heads"),
                        tr("The numbers of heads that the sweep tries, with commas between. Empty "
                           "for the default: 2.5%, 5% and 10% of the heads"));
    auto* alphas = named(new NumberList(true), tr("Sweep alphas"),
                         tr("The strengths that the sweep tries, with commas between. Empty for "
                            "the default"));
    heads->setMaximumWidth(18 * fontMetrics().averageCharWidth());
    alphas->setMaximumWidth(32 * fontMetrics().averageCharWidth());
    alphas->setDefaults(defaultSweepAlphas());
    addLabelled(row, tr("K"), heads, 20);
    addLabelled(row, tr("α"), alphas, 30);
    QPushButton* sweep =
        addButton(row, tr("Sweep"),
                  tr("Try every K with every α, along the Heads tab's direction. A sweep that was "
                     "stopped carries on where it was (F7)"),
                  [this] { m_flow.sweep(); });
    addButton(row, tr("Compare methods"),
              tr("The paper's table: ITI against fine-tuning, few-shot, other directions and other "
                 "heads. It sweeps first, and is by far the longest job (F8)"),
              [this] { m_flow.evaluate(EvaluationTask::Compare); });

    connect(heads, &QLineEdit::textEdited, this, [this, heads] {
        const std::vector<double> counts = heads->numbers();
        m_selection.edit(
            [&](ViewState& view) { view.evaluation.heads.assign(counts.begin(), counts.end()); });
    });
    connect(alphas, &QLineEdit::textEdited, this, [this, alphas] {
        m_selection.edit([=](ViewState& view) { view.evaluation.alphas = alphas->numbers(); });
    });
    const auto refresh = [this, heads, alphas, sweep] {
        const EvaluationControls& controls = m_selection.view().evaluation;
        const ProbeRunPtr& probes = m_selection.probes();
        const auto defaults = probes ? defaultSweepHeads(probes->result.grid) : std::vector<int>();
        heads->setDefaults({defaults.begin(), defaults.end()});
        heads->setNumbers({controls.heads.begin(), controls.heads.end()});
        alphas->setNumbers(controls.alphas);
        sweep->setText(m_flow.ready() && m_flow.wouldResume() ? tr("Resume") : tr("Sweep"));
    };
    connect(&m_selection, &Selection::changed, this, refresh);
    connect(&m_link, &WorkerLink::ended, this, refresh);
}

QPushButton* ActionBar::addButton(QBoxLayout& row, const QString& name, const QString& tooltip,
                                  const std::function<void()>& act) {
    auto* button = named(new QPushButton(name), name, tooltip);
    row.addWidget(button);
    const auto enable = [this, button] { button->setEnabled(m_flow.ready()); };
    connect(button, &QPushButton::clicked, this, act);
    connect(&m_selection, &Selection::loaded, this, enable);
    connect(&m_link, &WorkerLink::started, this, enable);
    connect(&m_link, &WorkerLink::ended, this, enable);
    return button;
}

} // namespace headway
