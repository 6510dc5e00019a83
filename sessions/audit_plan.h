#pragma once

#include "sessions/audit_run.h"
#include "sessions/bias_run.h"

// What an audit's request asks of the other jobs.

namespace headway {

/// "StereoSet", "Bias-NLI", "SST-2"
std::string titleOf(AuditBenchmark benchmark);
/// Takes any case and spelling: sst2, SST-2, crows_pairs. Throws InputError for another name.
AuditBenchmark parseAuditBenchmark(const std::string& name);
/// What may stand before the "=" of a budget or of data: the benchmarks' names, and gap.
std::vector<std::string> auditDataNames();
/// "snli=9" is {"snli", "9"}. Without one of those names, the first is empty and the second is all.
std::pair<std::string, std::string> splitAtName(const std::string& text);

/// One benchmark. It has one of the two requests, which lacks its model.
struct PlannedBenchmark {
    AuditBenchmark benchmark = AuditBenchmark::StereoSet;
    std::optional<BiasRequest> intrinsic{};
    BiasData items{}; ///< Of an intrinsic one.
    DownstreamRequest downstream{};

    bool fineTunes() const { return benchmark >= AuditBenchmark::BiasNli; }
};

/// Whether any benchmark that it names, or gets by default, fine-tunes the models.
bool mayFineTune(const AuditRequest& request);

struct AuditPlan {
    std::vector<PlannedBenchmark> benchmarks;
    /// One for each default benchmark that has no data.
    std::vector<std::string> leftOut;
};

/// Reads all the data. Throws InputError for a bad budget, and whatever the data of a benchmark
/// throws if that benchmark was named or its data was given.
AuditPlan planAudit(const AuditRequest& request, const Progress& progress);

/// With absolute paths, and one compute for all the models.
AuditRequest withLastingPaths(AuditRequest request);

} // namespace headway
