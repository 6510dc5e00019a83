#include "sessions/embedding_run.h"
#include "sessions/json_fields.h"

namespace headway {

void fields(ComparedModel& model, auto&& field) {
    fields(model.choice, field);
    field("label", model.label);
    field("fingerprint", model.fingerprint);
}

void fields(EmbedRequest& request, auto&& field) {
    field("models", request.models);
    field("words", request.words);
    field("seed", request.seed);
}

void fields(EmbeddingView& view, auto&& field) {
    field("run", view.run);
    field("newest_seen_run", view.newestSeenRun);
    field("map", view.map.kind);
    field("layer", view.map.layer);
    field("seed", view.map.seed);
    field("hidden", view.map.hidden);
    field("word", view.word);
    field("blend", view.blend);
}

template std::string toJsonText(const EmbedRequest&);
template std::string toJsonText(const EmbeddingView&);
template EmbedRequest fromJsonText(const std::string&);
template EmbeddingView fromJsonText(const std::string&);

} // namespace headway
