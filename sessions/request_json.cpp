#include "sessions/request_json.h"

#include "core/base/json.h"
#include "core/base/names.h"

namespace headway {
namespace {

// Each struct lists its fields once, for both reading and writing.

void fields(ModelChoice& model, auto&& field) {
    field("name", model.name);
    field("revision", model.revision);
    field("dtype", model.compute.precision);
    field("device", model.compute.device);
    field("threads", model.compute.threads);
}

void fields(HeadSetting& setting, auto&& field) {
    field("head", setting.head);
    field("enabled", setting.enabled);
    field("scale", setting.scale);
}

void fields(Steering& steering, auto&& field) {
    field("enabled", steering.enabled);
    field("alpha", steering.alpha);
    field("top_k", steering.topK);
    field("picked", steering.picked);
    field("adjusted", steering.adjusted);
    field("direction", steering.direction);
    field("positions", steering.positions);
}

void fields(Decoding& decoding, auto&& field) {
    field("max_tokens", decoding.maxTokens);
    field("temperature", decoding.temperature);
    field("seed", decoding.seed);
}

void fields(ProbeRequest& request, auto&& field) {
    field("model", request.model);
    field("data", request.data);
    field("seed", request.seed);
}

void fields(GenerateRequest& request, auto&& field) {
    field("model", request.model);
    field("probe_run", request.probeRun);
    field("prompt", request.prompt);
    field("template", request.form);
    field("decoding", request.decoding);
    field("steering", request.steering);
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
}

template <typename T, template <typename...> typename Template>
constexpr bool isA = false;
template <template <typename...> typename Template, typename... Arguments>
constexpr bool isA<Template<Arguments...>, Template> = true;

template <typename T>
constexpr bool isPlain = std::is_arithmetic_v<T> || std::is_same_v<T, std::string>;

template <typename T>
Json encode(T value) {
    Json json;
    if constexpr (isPlain<T>) {
        json = value;
    } else if constexpr (std::is_enum_v<T>) {
        json = nameOf(value);
    } else if constexpr (std::is_same_v<T, HeadId>) {
        json = value.name();
    } else if constexpr (isA<T, std::optional>) {
        json = value ? encode(*value) : Json();
    } else if constexpr (isA<T, std::vector>) {
        json = Json::array();
        for (const auto& item : value) {
            json.push_back(encode(item));
        }
    } else {
        fields(value, [&](const char* key, const auto& field) { json[key] = encode(field); });
    }
    return json;
}

template <typename T>
void decode(const Json& json, T& value) {
    if (json.is_null()) {
        return;
    }
    if constexpr (isPlain<T>) {
        json.get_to(value);
    } else if constexpr (std::is_enum_v<T>) {
        value = parseName<T>(json.get<std::string>());
    } else if constexpr (std::is_same_v<T, HeadId>) {
        value = HeadId::parse(json.get<std::string>());
    } else if constexpr (isA<T, std::optional>) {
        decode(json, value.emplace());
    } else if constexpr (isA<T, std::vector>) {
        for (const Json& item : json) {
            decode(item, value.emplace_back());
        }
    } else {
        fields(value,
               [&](const char* key, auto& field) { decode(json.value(key, Json()), field); });
    }
}

} // namespace

template <typename T>
std::string toJsonText(const T& value) {
    return dumpJson(encode(value));
}

template <typename T>
T fromJsonText(const std::string& text) {
    T value;
    try {
        decode(parseJson(text, "A request in the session"), value);
    } catch (const Json::exception& error) {
        throw InputError(concat("A request in the session cannot be read (", error.what(), ")."),
                         "The file was changed by another program; open a copy from before.");
    }
    return value;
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
