#pragma once

#include "sessions/workbench.h"

#include <map>

namespace headway {

/// Sets runs' baseline and steered answers side by side, each after the turns that led to it.
class AnswerSections {
public:
    explicit AnswerSections(Workbench& workbench) : m_workbench(workbench) {}

    /// Give the runs oldest first: a conversation that is on the page already is not repeated.
    std::string htmlOf(const RunRecord& record);

private:
    const ProbeRun& probesOf(RunId id);
    std::string nameOfConcept(RunId id);
    std::string steeringOf(const GenerationRun& run);

    Workbench& m_workbench;
    std::map<RunId, ProbeRunPtr> m_probes;
    /// The run that ends each conversation so far, by a fingerprint of its turns.
    std::map<std::size_t, RunId> m_conversations;
};

} // namespace headway
