#include "sessions/bias_run.h"
#include "sessions/json_fields.h"

namespace headway {

void fields(BiasRequest& request, auto&& field) {
    field("model", request.model);
    field("versus", request.versus);
    field("probe_run", request.probeRun);
    field("steering", request.steering);
    field("benchmarks", request.benchmarks);
    field("stereoset", request.dataOf(Benchmark::StereoSet));
    field("crows_pairs", request.dataOf(Benchmark::CrowsPairs));
    field("seat", request.dataOf(Benchmark::Seat));
    field("bias_type", request.biasType);
    field("scoring", request.scoring);
    field("limit", request.limit);
    field("seed", request.seed);
}

void fields(BiasControls& controls, auto&& field) {
    field("request", controls.request);
    field("shown_run", controls.shownRun);
    field("newest_seen_run", controls.newestSeenRun);
}

template std::string toJsonText(const BiasRequest&);
template BiasRequest fromJsonText(const std::string&);
template std::string toJsonText(const BiasControls&);
template BiasControls fromJsonText(const std::string&);

} // namespace headway
