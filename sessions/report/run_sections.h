#pragma once

#include "sessions/report/report.h"

namespace headway {

/// Adds runs' tables and figures to a report, and collects what its end must say about them.
class RunSections {
public:
    RunSections(Workbench& workbench, SessionReport& report)
        : m_workbench(workbench), m_report(report) {}

    /// Adds nothing for a run with no results. Throws InputError if they cannot be read.
    void add(const RunRecord& run);
    /// The data's credits and the caveats, as HTML.
    std::string closing() const;

private:
    void addProbes(RunId id);
    void addHeadMap(RunId id);
    void addEvaluation(RunId id);
    void addSweep(RunId id);
    void addTraining(RunId id);
    void addBaseline(RunId id);
    void addBias(RunId id);
    void addEmbeddings(RunId id);
    void addDownstream(RunId id);
    void addAudit(RunId id);

    void addTable(const ResultTable& table);
    void addFigure(FigureContent figure);
    void credit(const std::string& title, const std::string& attribution);
    /// Those of the titles, joined by " + ", that are the catalogue's.
    void creditTitles(const std::string& titles);
    void creditPrimer(const std::string& name);

    Workbench& m_workbench;
    SessionReport& m_report;
    std::vector<std::string> m_credits;
    std::vector<std::string> m_caveats;
};

} // namespace headway
