#include "sessions/head_map_run.h"
#include "sessions/json_fields.h"

namespace headway {

void fields(HeadMapRequest& request, auto&& field) {
    field("model", request.model);
    field("probe_run", request.probeRun);
    field("kind", request.kind);
    field("steering", request.steering);
    field("samples", request.samples);
    field("seed", request.seed);
}

template std::string toJsonText(const HeadMapRequest&);
template HeadMapRequest fromJsonText(const std::string&);

} // namespace headway
