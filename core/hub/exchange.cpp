#include "core/hub/exchange.h"

#include "core/base/files.h"
#include "core/base/format.h"
#include "core/base/version.h"

#include <curl/curl.h>

#include <array>
#include <memory>
#include <optional>

namespace headway {
namespace {

using Clock = std::chrono::steady_clock;

NetworkError unreachable(const std::string& url, const std::string& reason) {
    return {concat("Cannot reach ", serverOf(url), " (", reason, ")."),
            "Check the network and any proxy (HTTPS_PROXY), then try again."};
}

/// libcurl's handles, and what its callbacks have gathered. The callbacks do nothing but store.
class Transfer {
public:
    Transfer(const HttpRequest& request, bool wantBody) {
        static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
        m_multi.reset(curl_multi_init());
        m_easy.reset(curl_easy_init());
        if (started != CURLE_OK || !m_multi || !m_easy) {
            throw Error("The network library libcurl did not start.", "Reinstall libcurl.");
        }
        set(CURLOPT_URL, request.url.c_str());
        set(CURLOPT_NOBODY, wantBody ? 0L : 1L);
        set(CURLOPT_NOSIGNAL, 1L);
        set(CURLOPT_BUFFERSIZE, 256L * 1024);
        set(CURLOPT_USERAGENT, concat("headway/", productVersion()).c_str());
        set(CURLOPT_ERRORBUFFER, m_reason.data());
        set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
        set(CURLOPT_HEADERFUNCTION, &Transfer::storeHeader);
        set(CURLOPT_HEADERDATA, this);
        set(CURLOPT_WRITEFUNCTION, &Transfer::storeBody);
        set(CURLOPT_WRITEDATA, this);
#if LIBCURL_VERSION_NUM >= 0x075700
        // Otherwise giving up would wait for a name server that does not answer.
        set(CURLOPT_QUICK_EXIT, 1L);
#endif
        if (!request.token.empty()) {
            set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
            set(CURLOPT_XOAUTH2_BEARER, request.token.c_str());
        }
        if (request.offset > 0) {
            set(CURLOPT_RANGE, concat(request.offset, "-").c_str());
        }
        trustConfiguredAuthorities();
        curl_multi_add_handle(m_multi.get(), m_easy.get());
    }
    ~Transfer() {
        curl_multi_remove_handle(m_multi.get(), m_easy.get());
    }
    Transfer(const Transfer&) = delete;
    Transfer& operator=(const Transfer&) = delete;

    /// Works for one report interval at most. Gives the outcome once there is one.
    std::optional<CURLcode> advance() {
        body.clear();
        heard = false;
        int running = 0;
        curl_multi_poll(m_multi.get(), nullptr, 0, static_cast<int>(reportInterval.count()),
                        nullptr);
        if (curl_multi_perform(m_multi.get(), &running) != CURLM_OK) {
            return CURLE_FAILED_INIT;
        }
        curl_easy_getinfo(m_easy.get(), CURLINFO_RESPONSE_CODE, &response.status);
        const CURLMsg* message = curl_multi_info_read(m_multi.get(), &running);
        return message != nullptr ? std::optional(message->data.result) : std::nullopt;
    }

    std::string reason(CURLcode code) const {
        return m_reason.front() != '\0' ? m_reason.data() : curl_easy_strerror(code);
    }

    std::string redirect() const {
        const char* url = nullptr;
        curl_easy_getinfo(m_easy.get(), CURLINFO_REDIRECT_URL, &url);
        return url != nullptr ? url : "";
    }

    HttpResponse response;
    std::string body;   ///< What the last advance() brought.
    bool heard = false; ///< Whether it brought anything, headers included.

private:
    template <typename Value>
    void set(CURLoption option, Value value) {
        curl_easy_setopt(m_easy.get(), option, value);
    }

    /// libcurl reads the proxy variables itself, but leaves these to its caller.
    void trustConfiguredAuthorities() {
        for (const char* name : {"REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"}) {
            if (const auto file = environment(name)) {
                set(CURLOPT_CAINFO, file->c_str());
                break;
            }
        }
        if (const auto folder = environment("SSL_CERT_DIR")) {
            set(CURLOPT_CAPATH, folder->c_str());
        }
    }

    static std::size_t storeHeader(char* data, std::size_t, std::size_t size, void* self) {
        auto& transfer = *static_cast<Transfer*>(self);
        const std::string_view line(data, size);
        if (const auto colon = line.find(':'); colon != std::string_view::npos) {
            transfer.response.headers[asciiLower(line.substr(0, colon))] =
                trimmed(line.substr(colon + 1));
        }
        transfer.heard = true;
        return size;
    }

    static std::size_t storeBody(char* data, std::size_t, std::size_t size, void* self) {
        auto& transfer = *static_cast<Transfer*>(self);
        transfer.body.append(data, size);
        transfer.heard = true;
        return size;
    }

    std::array<char, CURL_ERROR_SIZE> m_reason{};
    std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> m_multi{nullptr, curl_multi_cleanup};
    std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> m_easy{nullptr, curl_easy_cleanup};
};

} // namespace

HttpResponse exchangeOnce(const HttpRequest& request, const BodyReceiver& receive,
                          const Progress& progress, const ProgressStep& state) {
    Transfer transfer(request, static_cast<bool>(receive));
    // Only time spent listening counts as silence: a step may run another job for minutes.
    Clock::duration silence{};
    Clock::time_point nextReport = Clock::now();
    std::optional<CURLcode> outcome;
    while (!outcome) {
        if (Clock::now() >= nextReport) {
            progress.step(state);
            nextReport = Clock::now() + reportInterval / 2;
        }
        const Clock::time_point start = Clock::now();
        outcome = transfer.advance();
        silence = transfer.heard ? Clock::duration{} : silence + (Clock::now() - start);
        if (!transfer.body.empty() && transfer.response.succeeded()) {
            receive(transfer.response, transfer.body);
        }
        if (!outcome && silence > request.timeout) {
            throw unreachable(request.url, concat("no answer for ", request.timeout.count(), " s"));
        }
    }
    if (*outcome != CURLE_OK) {
        throw unreachable(request.url, transfer.reason(*outcome));
    }
    transfer.response.headers["location"] = transfer.redirect();
    return transfer.response;
}

} // namespace headway
