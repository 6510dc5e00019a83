#include "sessions/baseline_run.h"
#include "sessions/training_fields.h"

namespace headway {

void fields(BaselineRequest& request, auto&& field) {
    field("model", request.model);
    field("pairs", request.pairs);
    field("method", request.recipe.method);
    field("components", request.recipe.components);
    field("rounds", request.recipe.rounds);
    field("seed", request.seed);
    field("out", request.out);
}

void fields(BaselineControls& controls, auto&& field) {
    fields(static_cast<BaselineRequest&>(controls), field);
    field("cda", controls.cda);
}

template std::string toJsonText(const BaselineRequest&);
template BaselineRequest fromJsonText(const std::string&);
template std::string toJsonText(const BaselineControls&);
template BaselineControls fromJsonText(const std::string&);
template std::string toJsonText(const TrainRequest&);
template TrainRequest fromJsonText(const std::string&);

} // namespace headway
