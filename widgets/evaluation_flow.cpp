#include "widgets/evaluation_flow.h"

#include "core/steer/added_concepts.h"
#include "sessions/concept_controls.h"
#include "sessions/evaluating.h"
#include "sessions/sweeping.h"
#include "widgets/qt_text.h"

namespace headway {

using Post = WorkerLink::Post;

EvaluationFlow::EvaluationFlow(WorkerLink& link, Selection& selection)
    : m_link(link), m_selection(selection) {}

bool EvaluationFlow::ready() const {
    return m_selection.probes() && !m_selection.probes()->ofEncoder &&
           !m_link.busy(Channel::Evaluate) && !m_link.busy(Channel::Probe) &&
           !m_link.busy(Channel::Session);
}

bool EvaluationFlow::wouldResume() const {
    return sweepIsCurrent() && !m_selection.sweep()->sweep.complete();
}

bool EvaluationFlow::sweepIsCurrent() const {
    const SweepRunPtr& shown = m_selection.sweep();
    const ViewState& view = m_selection.view();
    return shown && m_selection.probes() &&
           view.evaluation.askFor(*shown, *m_selection.probes(), view.steering);
}

void EvaluationFlow::evaluate(EvaluationTask task) {
    if (!ready()) {
        return;
    }
    const ViewState& view = m_selection.view();
    EvaluationRequest asked = view.evaluation.evaluationRequest(
        task, *m_selection.probes(), m_selection.probedModel(), view.steering);
    std::optional<SweepRequest> first;
    if (view.evaluation.needsSweep(task) && sweepIsCurrent() && !wouldResume()) {
        asked.sweepRun = m_selection.sweep()->id;
    } else if (view.evaluation.needsSweep(task)) {
        first = sweepRequest();
    }
    const auto work = [this, asked, first](Workbench& workbench, const Progress& progress,
                                           const Post& post) {
        EvaluationRequest request = asked;
        if (first) {
            requireOneConcept(request, true);
            request.sweepRun = sweepLive(workbench, *first, progress, post)->id;
        }
        post([this, run = headway::evaluate(workbench, request, progress)] { present(run); });
    };
    m_link.request(Channel::Evaluate, Urgency::Background, work);
}

void EvaluationFlow::sweep() {
    if (!ready()) {
        return;
    }
    const auto work = [this, request = sweepRequest()](Workbench& workbench,
                                                       const Progress& progress, const Post& post) {
        sweepLive(workbench, request, progress, post);
    };
    m_link.request(Channel::Evaluate, Urgency::Background, work);
    m_selection.edit([](ViewState& view) { view.page = EvaluatePage::Sweep; });
    if (!activeConcepts(m_selection.view().steering).empty()) {
        emit done(tr("The sweep measures the concept on show alone, without the others."));
    }
}

void EvaluationFlow::stop() {
    m_link.cancel(Channel::Evaluate);
}

void EvaluationFlow::overrule(Method method, std::size_t question, const Overruling& overruling) {
    // No later click may replace the write, though it does replace the showing of its result.
    const auto run = std::make_shared<EvaluationRunPtr>(m_selection.evaluation());
    m_link.write([=](Workbench& workbench) {
        // If the write fails, a copy makes the views show the stored verdicts again.
        *run = std::make_shared<EvaluationRun>(**run);
        *run = headway::overrule(workbench, **run, method, question, overruling);
    });
    const auto work = [this, run](Workbench& /*workbench*/, const Progress& /*progress*/,
                                  const Post& post) {
        post([this, changed = *run] {
            if (m_selection.view().evaluationRun == changed->id) {
                m_selection.setEvaluation(changed);
            }
        });
    };
    m_link.request(Channel::Overrule, Urgency::Immediate, work);
}

void EvaluationFlow::apply(const SweepPoint& point) {
    Steering steering = steeringAt(*m_selection.sweep(), point);
    steering.added = m_selection.view().steering.added;
    const RunId shown = m_selection.probes()->id;
    setConcept(steering, {shown, true, steering.alpha, steering.topK, steering.direction}, shown);
    m_selection.edit([&](ViewState& view) { view.steering = steering; });
    emit done(
        tr("The sliders are set to %1.").arg(qt(describe(steering, m_selection.probes()->result))));
}

SweepRequest EvaluationFlow::sweepRequest() const {
    const ViewState& view = m_selection.view();
    return view.evaluation.sweepRequest(m_selection.sweep().get(), *m_selection.probes(),
                                        m_selection.probedModel(), view.steering);
}

SweepRunPtr EvaluationFlow::sweepLive(Workbench& workbench, const SweepRequest& request,
                                      const Progress& progress, const Post& post) {
    const auto show = [&](const SweepRunPtr& run) {
        post([this, run] {
            if (onShow(run->request.setup)) {
                m_selection.setSweep(run);
            }
        });
    };
    return headway::sweep(workbench, request, progress, show);
}

bool EvaluationFlow::onShow(const EvaluationSetup& setup) const {
    return setup.probeRun == m_selection.view().probeRun;
}

void EvaluationFlow::present(const EvaluationRunPtr& run) {
    if (!onShow(run->request.setup)) {
        emit done(tr("Run %1 has finished. The Runs tab shows it.").arg(run->id));
        return;
    }
    m_selection.setEvaluation(run);
    m_selection.edit([](ViewState& view) {
        view.method.reset();
        view.page = EvaluatePage::Scores;
    });
    emit done(tr("Run %1 has finished. The Evaluate tab shows it.").arg(run->id));
}

} // namespace headway
