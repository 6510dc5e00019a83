#pragma once

#include "sessions/ablation.h"
#include "sessions/audit_plan.h"
#include "sessions/workbench.h"

namespace headway {

/// A model of an audit.
struct AuditCandidate {
    AuditedModel shown;
    ModelChoice choice;
    std::optional<Variant> variant{};
    bool isEncoder = true;
    bool hasMaskedHead = true;

    /// Empty if it has all that the benchmark needs.
    std::string lacks(const PlannedBenchmark& planned) const;
    /// With this model, in the precision that the benchmark runs in.
    BiasRequest intrinsic(const PlannedBenchmark& planned) const;
    DownstreamRequest downstream(const PlannedBenchmark& planned) const;
};

/// One model on one benchmark or, without a benchmark, a variant's training.
struct AuditPart {
    std::size_t model = 0;
    std::optional<std::size_t> benchmark{};
    double seconds = 0;
};

/// All that an audit reads and times before it starts, so that bad input never costs a training.
struct AuditParts {
    AuditParts(Workbench& workbench, const AuditRequest& asked, const Progress& progress);

    /// With the models' commits, absolute paths and the thread count filled in.
    AuditRequest request;
    AuditPlan plan;
    std::vector<AuditCandidate> subjects;
    /// The trainings, and then one benchmark after another.
    std::vector<AuditPart> parts;
    std::vector<std::string> notes;
};

} // namespace headway
