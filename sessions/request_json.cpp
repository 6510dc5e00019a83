#include "sessions/request_json.h"

#include "sessions/json_fields.h"

namespace headway {

void fields(Decoding& decoding, auto&& field) {
    field("max_tokens", decoding.maxTokens);
    field("temperature", decoding.temperature);
    field("seed", decoding.seed);
}

void fields(ColumnChoice& columns, auto&& field) {
    field("text", columns.text);
    field("label", columns.label);
    field("group", columns.group);
    field("prompt", columns.prompt);
    field("positive", columns.positive);
    field("negative", columns.negative);
    field("positive_labels", columns.positiveLabels);
    field("negative_labels", columns.negativeLabels);
}

void fields(ChatSettings& chat, auto&& field) {
    field("system", chat.system);
    field("template", chat.customTemplate);
}

void fields(Turn& turn, auto&& field) {
    field("prompt", turn.prompt);
    field("baseline", turn.baseline);
    field("steered", turn.steered);
}

void fields(ProbeRequest& request, auto&& field) {
    field("model", request.model);
    field("data", request.data);
    field("seed", request.seed);
    field("columns", request.columns);
    field("pooling", request.pooling);
    field("template", request.form);
    field("chat", request.chat);
    field("name", request.name);
    field("site", request.site);
}

void fields(GenerateRequest& request, auto&& field) {
    field("model", request.model);
    field("probe_run", request.probeRun);
    field("prompt", request.prompt);
    field("template", request.form);
    field("decoding", request.decoding);
    field("steering", request.steering);
    field("chat", request.chat);
    field("history", request.history);
}

void fields(EvaluationSetup& setup, auto&& field) {
    field("model", setup.model);
    field("probe_run", setup.probeRun);
    field("primer", setup.primer);
    field("instruction", setup.instruction);
    field("limit", setup.limit);
    field("text", setup.text);
    field("documents", setup.documents);
    field("seed", setup.seed);
}

void fields(Tuning& tuning, auto&& field) {
    field("benefit", tuning.benefit);
    field("kl_budget", tuning.klBudget);
}

void fields(TrainingRecipe& recipe, auto&& field) {
    field("share", recipe.share);
    field("epochs", recipe.epochs);
    field("learning_rate", recipe.learningRate);
}

void fields(SweepRequest& request, auto&& field) {
    fields(request.setup, field);
    field("heads", request.heads);
    field("alphas", request.alphas);
    field("controls", request.controls);
    field("direction", request.direction);
    field("positions", request.positions);
    field("tuning", request.tuning);
}

void fields(EvaluationRequest& request, auto&& field) {
    field("task", request.task);
    fields(request.setup, field);
    field("data", request.data);
    field("methods", request.methods);
    field("steering", request.steering);
    field("sweep_run", request.sweepRun);
    field("tuning", request.tuning);
    field("refit", request.refit);
    field("seen", request.seen);
    field("generate", request.generate);
    field("max_tokens", request.maxTokens);
    field("judge", request.judge);
    field("shots", request.shots);
    field("training", request.training);
}

void fields(EvaluationControls& controls, auto&& field) {
    field("data", controls.data);
    fields(controls.setup, field);
    field("seen", controls.seen);
    field("generate", controls.generate);
    field("judge", controls.judge);
    field("tuned", controls.tuned);
    field("heads", controls.heads);
    field("alphas", controls.alphas);
    field("tuning", controls.tuning);
}

void fields(ViewState& view, auto&& field) {
    field("probe_run", view.probeRun);
    field("generation_run", view.generationRun);
    field("newest_seen_run", view.newestSeenRun);
    field("selected", view.selected);
    field("axes", view.axes);
    field("sorted_heads", view.sortedHeads);
    field("steering", view.steering);
    field("steer_mid_answer", view.steerMidAnswer);
    field("prompt", view.prompt);
    field("template", view.form);
    field("decoding", view.decoding);
    field("evaluation_run", view.evaluationRun);
    field("sweep_run", view.sweepRun);
    field("evaluation", view.evaluation);
    field("page", view.page);
    field("method", view.method);
    field("category_metric", view.categoryMetric);
    field("chat", view.chat);
    field("history", view.history);
    field("show_tokens", view.showTokens);
    field("map", view.map);
    field("map_run", view.mapRun);
    field("head_page", view.headPage);
    field("scatter_colour", view.scatterColour);
    field("token_colour", view.tokenColour);
}

template std::string toJsonText(const ProbeRequest&);
template std::string toJsonText(const GenerateRequest&);
template std::string toJsonText(const SweepRequest&);
template std::string toJsonText(const EvaluationRequest&);
template std::string toJsonText(const Steering&);
template std::string toJsonText(const ViewState&);
template ProbeRequest fromJsonText(const std::string&);
template GenerateRequest fromJsonText(const std::string&);
template SweepRequest fromJsonText(const std::string&);
template EvaluationRequest fromJsonText(const std::string&);
template Steering fromJsonText(const std::string&);
template ViewState fromJsonText(const std::string&);

} // namespace headway
