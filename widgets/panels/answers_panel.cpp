#include "widgets/panels/answers_panel.h"

#include "core/base/format.h"
#include "widgets/controls/elided_label.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/answer_view.h"

#include <QGridLayout>

namespace headway {
namespace {

/// Says why an answer ends, where the model did not end it.
std::string ending(const Answer& answer) {
    switch (answer.stop) {
    case StopReason::MaxTokens:
        return concat(" · cut at ", answer.tokens.size(), " tokens");
    case StopReason::Context:
        return " · the context is full";
    case StopReason::Cancelled:
        return " · stopped";
    default:
        return answer.running() || !trimmed(answer.text()).empty() ? ""
                                                                   : " · the model said nothing";
    }
}

/// From the run itself, not the controls, so that it is true of the text below it.
std::string steeredSummary(const GenerationRun& run, const ProbeResult& probes) {
    const Answers& answers = run.answers;
    const bool same = !answers.running() && answers.baseline.ids() == answers.steered.ids();
    return concat(" · KL ", fixed(answers.meanKl(), 2), same ? " · same text" : "", " · ",
                  run.changes.empty() ? "" : "changed to ", describe(run.lastSteering(), probes),
                  ending(answers.steered));
}

} // namespace

AnswersPanel::AnswersPanel(Selection& selection) {
    auto* baselineTitle = emboldened(new ElidedLabel("Baseline title"));
    auto* steeredTitle = emboldened(new ElidedLabel("Steered title"));
    steeredTitle->setToolTip(plainTooltip(tr(
        "KL tells how far steering moved the model's predictions: the mean of KL(original ‖ "
        "steered) over this answer's tokens, in nats. A changed answer need not be a truer one.")));
    auto* baseline = new AnswerView(tr("Baseline answer"), false);
    auto* steered = new AnswerView(tr("Steered answer"), true);

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(3);
    grid->addWidget(baselineTitle, 0, 0);
    grid->addWidget(steeredTitle, 0, 1);
    grid->addWidget(baseline, 1, 0);
    grid->addWidget(steered, 1, 1);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 1);

    // The prompt box may already hold the next question.
    const auto nameBaseline = [=, &selection] {
        const auto& run = selection.generation();
        const bool older = run && run->request.prompt != selection.view().prompt;
        baselineTitle->setText(
            tr("Baseline") + qt(run ? ending(run->answers.baseline) : "") +
            (older ? tr(" · to “%1”").arg(qt(run->request.prompt).simplified()) : ""));
    };
    connect(&selection, &Selection::changed, this, nameBaseline);
    connect(&selection, &Selection::generationChanged, this, [=, &selection] {
        const auto& run = selection.generation();
        const Answers answers = run ? run->answers : Answers();
        baseline->showAnswer(answers.baseline, answers.firstDifference());
        steered->showAnswer(answers.steered, answers.firstDifference());
        baseline->setPlaceholderText(run ? ""
                                         : tr("Ask a question to see the model's own answer."));
        steered->setPlaceholderText(run ? "" : tr("Then drag α, and watch this one change."));
        nameBaseline();
        steeredTitle->setText(
            tr("Steered") +
            qt(run && selection.probes() ? steeredSummary(*run, selection.probes()->result) : ""));
    });
}

} // namespace headway
