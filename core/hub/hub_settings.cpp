#include "core/hub/hub_settings.h"

#include "core/base/format.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace headway {
namespace {

bool isSwitchedOn(const char* variable) {
    const std::string value = asciiLower(environment(variable).value_or(""));
    return value == "1" || value == "on" || value == "yes" || value == "true";
}

Path pathFrom(const char* variable, const Path& fallback) {
    const auto value = environment(variable);
    return value ? std::filesystem::absolute(withHome(*value)) : fallback;
}

Path hubHome() {
    return pathFrom("HF_HOME", userCacheFolder() / "huggingface");
}

std::chrono::seconds timeoutFrom(const char* variable, long long fallback) {
    constexpr long long day = 86'400;
    const long long value = std::strtoll(environment(variable).value_or("").c_str(), nullptr, 10);
    return std::chrono::seconds(value > 0 ? std::min(value, day) : fallback);
}

} // namespace

Path hubCacheFolder() {
    return pathFrom("HF_HUB_CACHE", pathFrom("HUGGINGFACE_HUB_CACHE", hubHome() / "hub"));
}

std::string hubEndpoint() {
    return endpointFrom("HF_ENDPOINT", "https://huggingface.co");
}

std::string hubToken() {
    if (isSwitchedOn("HF_HUB_DISABLE_IMPLICIT_TOKEN")) {
        return {};
    }
    std::string token = environment("HF_TOKEN").value_or("");
    if (token.empty()) {
        std::ifstream(pathFrom("HF_TOKEN_PATH", hubHome() / "token")) >> token;
    }
    std::erase_if(token, [](char c) { return c <= ' '; });
    return token;
}

bool hubIsOffline() {
    return isSwitchedOn(environment("HF_HUB_OFFLINE") ? "HF_HUB_OFFLINE" : "TRANSFORMERS_OFFLINE");
}

std::chrono::seconds lookUpTimeout() {
    return timeoutFrom("HF_HUB_ETAG_TIMEOUT", 10);
}

std::chrono::seconds downloadTimeout() {
    return timeoutFrom("HF_HUB_DOWNLOAD_TIMEOUT", 10);
}

std::string endpointFrom(const char* variable, const char* fallback) {
    const std::string endpoint(trimmed(environment(variable).value_or(fallback)));
    return endpoint.substr(0, endpoint.find_last_not_of('/') + 1);
}

Path withHome(const std::string& path) {
    const auto home = environment("HOME");
    return home && (path == "~" || path.starts_with("~/")) ? *home + path.substr(1) : path;
}

} // namespace headway
