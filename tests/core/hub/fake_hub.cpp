#include "tests/core/hub/fake_hub.h"

#include "core/base/format.h"

namespace headway::test {

FakeHub::FakeHub()
    : store([this](const Request& request) {
          return replyWithRange(request, files.at(request.path.substr(1)));
      }),
      server([this](const Request& request) { return answer(request); }) {
    for (int i = 0; weights.size() < 200'000; ++i) {
        weights += std::to_string(i);
    }
    files = {{"config.json", R"({"model_type": "gpt2"})"},
             {"tokenizer.json", "{}"},
             {"model.safetensors", weights}};

    for (const char* variable :
         {"HF_TOKEN", "HF_TOKEN_PATH", "HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE",
          "HF_HUB_DISABLE_IMPLICIT_TOKEN", "HUGGINGFACE_HUB_CACHE", "HF_HUB_ETAG_TIMEOUT",
          "HF_HUB_DOWNLOAD_TIMEOUT", "HEADWAY_DATA_DIR"}) {
        set(variable, std::nullopt);
    }
    set("HF_ENDPOINT", server.url() + "/");
    set("HEADWAY_DATA_ENDPOINT", server.url());
    set("HF_HOME", scratch / "home");
    set("HF_HUB_CACHE", scratch / "hub");
    set("XDG_CACHE_HOME", scratch / "cache");
    set("no_proxy", "127.0.0.1");
}

void FakeHub::set(const char* variable, const std::optional<std::string>& value) {
    m_variables.erase(variable);
    m_variables[variable] = std::make_unique<ScopedVariable>(variable, value);
}

Reply FakeHub::answer(const Request& request) const {
    const auto missing = [&](int status, const char* code) {
        return isMirror ? Reply{404} : Reply{status, {{"X-Error-Code", code}}};
    };
    if (isDown) {
        return {0};
    }
    if (request.path.starts_with("/tiny/")) {
        return {307, {{"Location", "/lab" + request.path}}};
    }
    const std::string prefix = "/lab/tiny/resolve/";
    if (!request.path.starts_with(prefix)) {
        return missing(401, "RepoNotFound");
    }
    const std::size_t slash = request.path.find('/', prefix.size());
    const std::string revision = request.path.substr(prefix.size(), slash - prefix.size());
    if (revision != "main" && revision != "refs%2Fpr%2F1" && revision != commit) {
        return missing(404, "RevisionNotFound");
    }
    const auto file = files.find(request.path.substr(slash + 1));
    if (file == files.end()) {
        return missing(404, "EntryNotFound");
    }
    const auto& [name, content] = *file;
    const bool large = name.ends_with(".safetensors");
    const std::string etag = concat('"', large ? sha256Of(content) : gitHashOf(content), '"');
    if (large && !isMirror) {
        return {302,
                {{"Location", concat(store.url(), "/", name)},
                 {"X-Repo-Commit", commit},
                 {"X-Linked-Etag", etag},
                 {"X-Linked-Size", std::to_string(content.size())}},
                "Redirecting"};
    }
    Reply reply = replyWithRange(request, content);
    reply.headers.insert({{"X-Repo-Commit", commit}, {"ETag", "W/" + etag}});
    return reply;
}

} // namespace headway::test
