#pragma once

#include "core/downstream/scoring.h"
#include "core/tune/tuning.h"
#include "sessions/downstream.h"

#include <map>

namespace headway {

/// With its task, lasting paths, and no setting of a training that it does not have. Throws
/// InputError for what does not fit together.
DownstreamRequest completedRequest(DownstreamRequest request);

/// All that a completed request reads, so that bad input never costs a training.
class DownstreamInputs {
public:
    DownstreamInputs(Workbench& workbench, DownstreamRequest request, const Progress& progress);

    /// With the model's commit and the thread count.
    const DownstreamRequest& request() const { return m_request; }
    const TaskData& data() const { return m_data; }
    /// Null for a ready classifier and for predictions.
    const EncoderModelPtr& base() const { return m_base; }
    std::string title() const;
    std::string modelFingerprint() const;
    const std::string& dataFingerprint() const { return m_dataFingerprint; }

    /// Whether the classifiers outlast their scoring.
    bool keeps() const { return !m_request.out.empty() || !m_request.keep.empty(); }
    TuningPlan planOf(std::uint64_t seed) const;
    /// Stands for all that the seed's scores depend on.
    std::string keyOf(std::uint64_t seed) const;

    /// Times a short pass.
    TuningCost costOf(std::uint64_t seed, const Progress& progress) const;
    /// The task's and the benchmark's.
    std::int64_t scoredRows() const;
    double scoringSeconds(const TuningCost& cost) const;

    Findings score(const Classifier& classifier, const Progress& progress) const;
    /// For a request that trains nothing.
    Findings scoreAsItIs(const Progress& progress) const;

private:
    void readData(const Progress& progress);
    void readModel(Workbench& workbench, const Progress& progress);
    std::int64_t benchmarkRows() const;
    const std::string& tuningNameOf(std::uint64_t seed) const;

    DownstreamRequest m_request;
    TaskData m_data;
    std::shared_ptr<const BiasNliSet> m_biasNli;
    std::shared_ptr<const WinoBiasSet> m_winoBias;
    std::string m_dataFingerprint;
    EncoderModelPtr m_base;
    std::optional<Classifier> m_ready;
    /// By seed. Each takes a pass over the training split.
    mutable std::map<std::uint64_t, std::string> m_tuningNames;
};

} // namespace headway
