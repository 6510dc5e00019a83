#include "widgets/selection.h"

#include "core/eval/tables.h"
#include "widgets/machine_settings.h"

namespace headway {

ModelChoice Selection::probedModel() const {
    ModelChoice model = onThisMachine(probes()->request.model);
    if (model.isMissingFolder()) {
        model.name = m_namedModel;
    }
    return model;
}

Method Selection::method() const {
    const Evaluation& shown = evaluation()->evaluation;
    const std::optional<Method> picked = view().method;
    return picked && shown.find(*picked) != nullptr ? *picked : mainMethod(shown);
}

void Selection::edit(const std::function<void(ViewState&)>& change) {
    const ViewState before = view();
    change(m_shown.view);
    if (view() != before) {
        // First, so that the worker is on its way while the views catch up.
        emit edited(before);
        emit changed();
    }
}

void Selection::load(Snapshot snapshot) {
    m_shown = std::move(snapshot);
    emit loaded();
    emit changed();
    emit fileChanged();
    emit generationChanged();
}

void Selection::setFile(const Path& file) {
    m_shown.file = file;
    m_shown.readOnly = false;
    emit fileChanged();
}

void Selection::setGeneration(const GenerationRun& generation) {
    m_shown.generation = generation;
    if (generation.id != 0) {
        m_shown.view.generationRun = generation.id;
    }
    emit generationChanged();
}

void Selection::setEvaluation(const EvaluationRunPtr& run) {
    m_shown.evaluation = run;
    m_shown.view.evaluationRun = run->id;
    emit changed();
}

void Selection::setSweep(const SweepRunPtr& run) {
    m_shown.sweep = run;
    m_shown.view.sweepRun = run->id;
    emit changed();
}

} // namespace headway
