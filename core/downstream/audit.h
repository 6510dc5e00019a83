#pragma once

#include "core/bias/comparison.h"
#include "core/downstream/findings.h"

#include <map>

namespace headway {

struct AuditedModel {
    std::string label; ///< Short, and unlike the others'. In an ablation, the variant.
    std::string name;
    std::string fingerprint{}; ///< Empty for a decoder or a variant, until it is read.

    bool operator==(const AuditedModel&) const = default;
};

struct AuditFigure {
    std::size_t model = 0;
    Measure measure;
    Estimate estimate;
    /// Less the reference's figure, with a paired interval.
    std::optional<Estimate> change{};
    bool detectable = false;

    bool operator==(const AuditFigure&) const = default;
    /// "within noise", "fairer", "less fair", "better" or "worse"; empty without a change.
    std::string reading() const;
};

/// Why a model has no figures on a benchmark.
struct Omission {
    std::size_t model = 0;
    std::string benchmark; ///< Empty for all of them.
    std::string reason;    ///< Whole sentences, which name the model and the benchmark.
    bool failed = false;   ///< Else the model lacks what the benchmark needs.

    bool operator==(const Omission&) const = default;
};

/// Models on the same benchmarks. The first is the reference.
struct Audit {
    std::vector<AuditedModel> models;
    std::vector<AuditFigure> figures{};
    std::vector<Omission> omissions{};
    /// What is doubtful about the models.
    std::vector<std::string> warnings{};
    std::vector<std::string> notes{};

    bool operator==(const Audit&) const = default;
    /// Those that some model has: of fairness first, and then of quality.
    std::vector<Measure> measures() const;
    /// Null if the cell is empty.
    const AuditFigure* find(std::size_t model, const Measure& measure) const;
};

/// "stereoset.ss", "bias-nli.fn", "glue.mean"
std::string metricName(const Measure& measure);

/// Joins the results of one model on one benchmark at a time. On each benchmark the reference comes
/// first, or else there are no changes.
class AuditJoiner {
public:
    /// The GLUE mean is over `glueTasks`, by name, if there are several.
    AuditJoiner(Audit start, std::vector<std::string> glueTasks);

    void identify(std::size_t model, const std::string& fingerprint);
    /// `alone` holds that one model on one benchmark.
    void add(std::size_t model, BiasComparison alone);
    /// `title` introduces the findings' notes.
    void add(std::size_t model, const std::string& title, const Findings& findings);
    void omit(Omission omission);

    Audit audit() const;

private:
    /// Models that have the same note on a benchmark share it.
    struct SharedNote {
        std::string title;
        std::string text;
        std::vector<std::string> labels{};
    };

    void addFinding(std::size_t model, const Finding& finding);
    void addGlueMean(std::size_t model);
    void addNotes(std::size_t model, const std::string& title,
                  const std::vector<std::string>& notes);
    void warn(const std::string& warning);

    Audit m_audit;
    std::vector<std::string> m_glueTasks;
    std::map<Benchmark, BiasComparison> m_referenceScores;
    std::vector<Findings> m_findings; ///< By model.
    std::vector<SharedNote> m_notes;
    std::map<std::string, std::size_t> m_modelsScored; ///< By title.
};

} // namespace headway
