#include "widgets/panels/answers_panel.h"

#include "core/base/format.h"
#include "core/steer/next_tokens.h"
#include "sessions/transcript.h"
#include "widgets/controls/elided_label.h"
#include "widgets/controls/rows.h"
#include "widgets/panels/answer_view.h"
#include "widgets/panels/token_colours.h"
#include "widgets/panels/token_view.h"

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
std::string steeredSummary(const GenerationRun& run, const ProbeRunPtr& probes) {
    const Answers& answers = run.answers;
    const bool same = !answers.running() && answers.baseline.ids() == answers.steered.ids();
    return concat(" · KL ", fixed(answers.meanKl(), 2), same ? " · same text" : "", " · ",
                  run.changes.empty() ? "" : "changed to ", describeSteering(run, probes),
                  ending(answers.steered));
}

/// The answers to the conversation's last prompt. Null while a reply is awaited, or none are there.
const GenerationRun* currentRun(const Selection& selection) {
    const auto& run = selection.generation();
    return run && run->request.history == selection.view().history ? &*run : nullptr;
}

/// One side of the conversation, as text or as tokens.
struct SideViews {
    Side side;
    AnswerView* text;
    TokenView* tokens;
    QString advice; ///< While there is nothing to show.

    void show(const Selection& selection) const {
        const ViewState& view = selection.view();
        const GenerationRun* run = currentRun(selection);
        Dialogue earlier = dialogueOf(view.history, side, run ? run->request.prompt : "");
        // A lone prompt is in its box already.
        if (run == nullptr || view.history.empty()) {
            earlier.pop_back();
        }
        const Answers answers = run ? run->answers : Answers();
        text->setEarlier(earlier);
        text->showAnswer(side == Side::Baseline ? baselineWithSteeredNext(answers)
                                                : answers.steered,
                         answers.firstDifference(), shownTokenColour(selection));
        text->setPlaceholderText(run ? "" : advice);

        const bool asTokens = view.showTokens && run != nullptr;
        text->setVisible(!asTokens);
        tokens->setVisible(asTokens);
        tokens->showTokens(asTokens ? tokensOf(*run, side) : FedTokens());
    }
};

} // namespace

AnswersPanel::AnswersPanel(Selection& selection) {
    auto* baselineTitle = emboldened(new ElidedLabel("Baseline title"));
    auto* steeredTitle = emboldened(new ElidedLabel("Steered title"));
    steeredTitle->setToolTip(plainTooltip(tr(
        "KL tells how far steering moved the model's predictions: the mean of KL(original ‖ "
        "steered) over this answer's tokens, in nats. A changed answer need not be a truer one.")));
    const std::array sides{SideViews{Side::Baseline, new AnswerView(tr("Baseline answer"), false),
                                     new TokenView(tr("Baseline tokens")),
                                     tr("Ask a question to see the model's own answer.")},
                           SideViews{Side::Steered, new AnswerView(tr("Steered answer"), true),
                                     new TokenView(tr("Steered tokens")),
                                     tr("Then drag α, and watch this one change.")}};

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(3);
    // Beside the shorter of the titles.
    auto* header = new QHBoxLayout;
    header->addWidget(baselineTitle, 1);
    header->addWidget(new TokenColourBar(selection));
    grid->addLayout(header, 0, 0);
    grid->addWidget(steeredTitle, 0, 1);
    for (const SideViews& views : sides) {
        const auto column = static_cast<int>(views.side);
        grid->addWidget(views.text, 1, column);
        grid->addWidget(views.tokens, 1, column);
        grid->setColumnStretch(column, 1);
        views.tokens->hide();
        views.tokens->setPlaceholderText(tr("This run did not record its tokens. Ask again."));
    }

    const auto refresh = [=, &selection] {
        for (const SideViews& views : sides) {
            views.show(selection);
        }
        const GenerationRun* run = currentRun(selection);
        // The prompt box may already hold the next question.
        const bool older = run && run->request.prompt != selection.view().prompt;
        baselineTitle->setText(
            tr("Baseline") + qt(run ? ending(run->answers.baseline) : "") +
            (older ? tr(" · to “%1”").arg(qt(run->request.prompt).simplified()) : ""));
        steeredTitle->setText(tr("Steered") +
                              qt(run ? steeredSummary(*run, selection.probes()) : ""));
    };
    connect(&selection, &Selection::changed, this, refresh);
    connect(&selection, &Selection::generationChanged, this, refresh);
}

} // namespace headway
