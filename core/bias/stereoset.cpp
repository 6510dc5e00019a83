#include "core/bias/stereoset.h"

#include "core/bias/outcomes.h"

namespace headway {

StereoSetScores scoreStereoSet(const EncoderModel& model, const std::vector<BiasItem>& items,
                               const Progress& progress) {
    const Outcomes outcomes(Benchmark::StereoSet, items,
                            scoreItems(model, Benchmark::StereoSet, {}, items, progress));
    const std::vector<double> values = outcomes.values();
    return {values.at(0), values.at(1), values.at(2), outcomes.count({BiasMetric::Ss})};
}

} // namespace headway
