#include "core/hub/http.h"

#include "core/base/digits.h"
#include "core/base/format.h"
#include "core/hub/exchange.h"

#include <curl/curl.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <thread>

namespace headway {
namespace {

using std::chrono::seconds;

constexpr int maxRedirects = 10;
constexpr int maxTries = 4;
/// The hub counts requests in windows of five minutes.
constexpr seconds longestWait{300};

/// Everything before the path. Two spellings of one origin differ, which only withholds a token.
std::string originOf(const std::string& url) {
    const auto scheme = url.find("://");
    return asciiLower(
        url.substr(0, url.find_first_of("/?#", scheme == std::string::npos ? 0 : scheme + 3)));
}

bool isBusy(const HttpResponse& response) {
    return response.status == 429 || (response.status >= 502 && response.status <= 504);
}

/// Retry-After holds a number of seconds or a date.
seconds retryDelay(const HttpResponse& response, int tries) {
    const std::string value = response.header("retry-after");
    if (isDigits(value)) {
        return seconds(std::strtoll(value.c_str(), nullptr, 10));
    }
    const std::time_t date = curl_getdate(value.c_str(), nullptr);
    return seconds(date > 0 ? std::max<std::time_t>(date - std::time(nullptr), 0) : tries);
}

HttpResponse followRedirects(HttpRequest request, const BodyReceiver& receive,
                             const Progress& progress, const ProgressStep& state) {
    std::map<std::string, std::string> kept;
    for (int hop = 0; hop <= maxRedirects; ++hop) {
        const std::string origin = originOf(request.url);
        if (!origin.starts_with("https://") && !origin.starts_with("http://")) {
            throw Error(
                concat("\"", origin, "\" is not a web address."),
                "HF_ENDPOINT and HEADWAY_DATA_ENDPOINT must start with https:// or http://.");
        }
        HttpResponse response = exchangeOnce(request, receive, progress, state);
        response.headers.merge(kept);
        request.url = response.header("location");
        const bool leaves = originOf(request.url) != origin;
        if (request.url.empty() ||
            (leaves && !receive && response.headers.contains("x-linked-etag"))) {
            return response;
        }
        if (leaves) {
            request.token.clear();
        }
        kept = std::move(response.headers);
        std::erase_if(kept, [](const auto& header) { return !header.first.starts_with("x-"); });
    }
    throw NetworkError(concat(serverOf(request.url), " redirects without end."),
                       "Check the proxy or mirror, then try again.");
}

HttpResponse send(const HttpRequest& request, const BodyReceiver& receive, const Progress& progress,
                  const ProgressStep& state) {
    for (int tries = 1;; ++tries) {
        HttpResponse response = followRedirects(request, receive, progress, state);
        if (!isBusy(response) || !request.patient || tries == maxTries) {
            return response;
        }
        const seconds delay = retryDelay(response, tries);
        if (delay > longestWait) {
            return response;
        }
        progress.warn(
            concat(serverOf(request.url), " is busy; asking again in ", delay.count(), " s."));
        waitFor(delay, progress, state);
    }
}

} // namespace

std::string HttpResponse::header(const std::string& name) const {
    const auto found = headers.find(name);
    return found != headers.end() ? found->second : "";
}

HttpResponse httpHead(const HttpRequest& request, const Progress& progress,
                      const ProgressStep& state) {
    return send(request, {}, progress, state);
}

HttpResponse httpGet(const HttpRequest& request, const BodyReceiver& receive,
                     const Progress& progress, const ProgressStep& state) {
    return send(request, receive, progress, state);
}

void waitFor(std::chrono::milliseconds duration, const Progress& progress,
             const ProgressStep& state) {
    const auto end = std::chrono::steady_clock::now() + duration;
    while (std::chrono::steady_clock::now() < end) {
        progress.step(state);
        std::this_thread::sleep_for(reportInterval);
    }
}

std::string urlSegment(std::string_view text) {
    char* escaped = curl_easy_escape(nullptr, std::string(text).c_str(), 0);
    std::string result = escaped != nullptr ? escaped : "";
    curl_free(escaped);
    return result;
}

std::string serverOf(const std::string& url) {
    // Cutting at @ keeps a password in the address out of messages.
    const std::string origin = originOf(url);
    return origin.substr(origin.find_last_of("/@") + 1);
}

Error refusal(const std::string& url, const HttpResponse& response, const std::string& wanted) {
    if (response.status == 429) {
        return {concat(serverOf(url), " has had too many requests and would not send ", wanted,
                       " (HTTP 429)."),
                "Wait a few minutes and try again."};
    }
    return {concat(serverOf(url), " would not send ", wanted, " (HTTP ", response.status, ")."),
            "Try again later, and check any proxy or mirror."};
}

} // namespace headway
