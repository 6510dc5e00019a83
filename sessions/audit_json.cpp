#include "sessions/audit_run.h"
#include "sessions/downstream_fields.h"
#include "sessions/training_fields.h"

namespace headway {

void fields(Ablation& ablation, auto&& field) {
    field("training", ablation.training);
    field("studies", ablation.studies);
    field("batches", ablation.batches);
}

void fields(AuditRequest& request, auto&& field) {
    field("model", request.model);
    field("versus", request.versus);
    field("ablation", request.ablation);
    field("benchmarks", request.benchmarks);
    field("data", request.data);
    field("recipe", request.recipe);
    field("rows", request.rows);
    field("limit", request.limit);
    field("pairs", request.pairs);
    field("seed", request.seed);
    field("seeds", request.seeds);
    field("keep", request.keep);
}

void fields(AuditControls& controls, auto&& field) {
    field("request", controls.request);
    field("fairness", controls.fairness);
    field("quality", controls.quality);
}

template std::string toJsonText(const AuditRequest&);
template AuditRequest fromJsonText(const std::string&);
template std::string toJsonText(const AuditControls&);
template AuditControls fromJsonText(const std::string&);

} // namespace headway
