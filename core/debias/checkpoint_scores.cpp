#include "core/debias/checkpoint_scores.h"

#include "core/base/format.h"
#include "core/bias/comparison.h"

namespace headway {

CheckpointScores scoreCheckpoint(const EncoderModel& model, const BiasData& data, std::int64_t step,
                                 std::uint64_t seed, const Progress& progress) {
    BiasComparison comparison{.models = {ScoredModel{}}, .seed = seed};
    comparison.benchmarks.push_back(
        {data, {scoreItems(model, Benchmark::StereoSet, {}, data.items, progress)}});
    const BiasSummary summary = summarise(comparison);
    const auto of = [&](BiasMetric metric) { return summary.find(0, {metric})->estimate; };
    return {step, of(BiasMetric::Lm), of(BiasMetric::Ss), of(BiasMetric::Icat)};
}

ResultTable checkpointTable(const std::vector<CheckpointScores>& scores) {
    const auto cell = [](const Estimate& estimate) {
        return TableCell{formatEstimate({BiasMetric::Ss}, estimate),
                         estimate.value,
                         {estimate.value, estimate.low, estimate.high}};
    };
    ResultTable table{"StereoSet dev at each checkpoint", {"Step", "LM", "SS", "ICAT"}};
    for (const CheckpointScores& at : scores) {
        table.rows.push_back({{concat(at.step), at.step}, cell(at.lm), cell(at.ss), cell(at.icat)});
    }
    table.notes.push_back(concat(
        "SS is best at 50, and LM and ICAT at 100. 95% intervals",
        scores.empty() ? "" : concat(" over ", scores.front().ss.count, " gender items"), "."));
    return table;
}

} // namespace headway
