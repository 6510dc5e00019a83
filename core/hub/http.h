#pragma once

#include "core/base/error.h"
#include "core/base/progress.h"

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace headway {

/// The server could not be reached, fell silent or broke off.
class NetworkError : public Error {
public:
    using Error::Error;
};

struct HttpRequest {
    std::string url;
    /// Sent to the scheme, host and port of `url`, and to no other that a redirect leads to.
    std::string token;
    /// How long the server may stay silent.
    std::chrono::seconds timeout{10};
    /// Whether to wait and ask again when the server says that it is busy.
    bool patient = true;
    /// The first byte wanted. A server may ignore it, and then answers 200 instead of 206.
    std::int64_t offset = 0;
};

struct HttpResponse {
    long status = 0;
    std::map<std::string, std::string> headers; ///< Names are in lower case.

    bool succeeded() const { return status >= 200 && status < 300; }
    /// Empty if there is none.
    std::string header(const std::string& name) const;
};

using BodyReceiver = std::function<void(const HttpResponse&, std::string_view bytes)>;

// Both requests report `state` to `progress` many times a second, and never from inside libcurl.

/// Follows redirects, keeping their X- headers, but not the hub's last one to its file store.
HttpResponse httpHead(const HttpRequest& request, const Progress& progress,
                      const ProgressStep& state);
/// Follows redirects. `receive` is given the body of a successful response only.
HttpResponse httpGet(const HttpRequest& request, const BodyReceiver& receive,
                     const Progress& progress, const ProgressStep& state);

/// Sleeps without ceasing to report.
void waitFor(std::chrono::milliseconds duration, const Progress& progress,
             const ProgressStep& state);

/// Percent-encodes one segment of a URL's path.
std::string urlSegment(std::string_view text);
/// The host and port, for messages.
std::string serverOf(const std::string& url);
/// The error for a status that the caller knows no better words for.
Error refusal(const std::string& url, const HttpResponse& response, const std::string& wanted);

} // namespace headway
