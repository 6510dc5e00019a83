#include "bench/soak_checks.h"

#include "core/base/error.h"
#include "sessions/store/probes.h"
#include "widgets/answer_request.h"
#include "widgets/plots/heatmap_plot.h"
#include "widgets/plots/scatter_plot.h"
#include "widgets/qt_text.h"

#include <QTextEdit>
#include <SQLiteCpp/Database.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include <malloc.h>
#include <unistd.h>

namespace headway {
namespace {

/// With the same changes of steering at the same tokens.
GenerationRun replay(Workbench& workbench, const GenerateRequest& request,
                     const std::vector<SteeringChange>& changes) {
    AnswerHooks hooks{.control = std::make_shared<AnswerControl>()};
    hooks.onAnswers = [&](const GenerationRun& run) {
        for (const SteeringChange& change : changes) {
            if (change.position == std::ssize(run.answers.steered.tokens)) {
                hooks.control->steer(change.steering);
            }
        }
    };
    return generate(workbench, request, {}, hooks);
}

/// The view trims and marks white space.
QString lettersOf(QString text) {
    return text.removeIf([](QChar character) { return !character.isLetterOrNumber(); });
}

void requireSameAnswer(const Answer& shown, const Answer& fresh, const QTextEdit& view,
                       bool whole) {
    const std::string name = view.objectName().toStdString();
    const auto same = [](const AnswerToken& a, const AnswerToken& b) {
        return a.id == b.id && a.alpha == b.alpha && std::abs(a.kl - b.kl) <= 1e-4 * (1 + b.kl);
    };
    requireThat(!shown.running() && (!whole || shown.stop == fresh.stop), name + " never ended.");
    requireThat(std::ranges::mismatch(shown.tokens, fresh.tokens, same).in1 == shown.tokens.end() &&
                    (!whole || shown.tokens.size() == fresh.tokens.size()),
                name + " differs from a fresh one.");
    requireThat(lettersOf(view.toPlainText()) == lettersOf(qt(shown.text())),
                name + " shows another text.");
}

void requireFreshAnswers(const test::User& user, Workbench& workbench, bool due) {
    const Selection& selection = user.shown();
    if (!selection.generation()) {
        requireThat(!due, "No answer came.");
        return;
    }
    const GenerationRun& shown = *selection.generation();
    requireThat(shown.request.probeRun == selection.probes()->id, "The answer is another run's.");
    GenerateRequest request = due ? answerRequest(selection) : shown.request;
    if (due && !shown.changes.empty()) {
        requireThat(shown.lastSteering() ==
                        request.steering.resolvedFor(selection.probes()->result.grid),
                    "The answer ends under other steering than the controls show.");
        request.steering = shown.request.steering;
    }
    const GenerationRun fresh = replay(workbench, request, shown.changes);
    requireThat(fresh.request == shown.request, "The answer is to other settings.");
    requireSameAnswer(shown.answers.baseline, fresh.answers.baseline,
                      user.find<QTextEdit>("Baseline answer"), due);
    requireSameAnswer(shown.answers.steered, fresh.answers.steered,
                      user.find<QTextEdit>("Steered answer"), due);
}

} // namespace

void requireThat(bool holds, const std::string& fault) {
    if (!holds) {
        throw Error(fault, "The same seed takes the same actions, at other moments.");
    }
}

void requireNothingStale(const test::User& user, bool answerIsDue) {
    const Selection& selection = user.shown();
    Workbench workbench;
    workbench.open(selection.file(), IfMissing::Refuse);
    // Its answers stay out of the session.
    workbench.database().exec("PRAGMA query_only = ON");

    const ProbeRunPtr& plotted = user.find<HeatmapPlot>().content().probes;
    requireThat(plotted == selection.probes() &&
                    plotted->result == workbench.probeRun(plotted->id)->result,
                "The heatmap is another run's.");
    const Scatter scatter =
        loadScatter(workbench.database(), *plotted, selection.head(), selection.view().axes);
    requireThat(user.find<ScatterPlot>().scatter().byLabel[1].x == scatter.byLabel[1].x,
                "The scatter plot is another head's.");
    requireFreshAnswers(user, workbench, answerIsDue);
}

MemoryUse memoryUse() {
    ::malloc_trim(0);
    const struct mallinfo2 heap = ::mallinfo2();
    double pages = 0;
    double residentPages = 0;
    std::ifstream("/proc/self/statm") >> pages >> residentPages;
    return {static_cast<double>(heap.uordblks + heap.hblkhd) / 1e6,
            residentPages * static_cast<double>(::sysconf(_SC_PAGESIZE)) / 1e6};
}

} // namespace headway
