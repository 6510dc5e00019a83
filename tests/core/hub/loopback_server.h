#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

class QThread;

namespace headway::test {

struct Request {
    std::string method;
    std::string path;
    std::map<std::string, std::string> headers; ///< Names are in lower case.
};

struct Reply {
    int status = 200; ///< 0 sends nothing at all.
    std::map<std::string, std::string> headers;
    std::string body;
    std::size_t sendAtMost = std::string::npos; ///< Bytes of the body.
    bool staysOpen = false;
};

/// The content, or the part of it that the request's Range asks for.
Reply replyWithRange(const Request& request, const std::string& content);

/// An HTTP server on 127.0.0.1, on its own thread, since the code under test blocks.
class LoopbackServer {
public:
    using Handler = std::function<Reply(const Request&)>;

    explicit LoopbackServer(Handler handler);
    ~LoopbackServer();
    LoopbackServer(const LoopbackServer&) = delete;
    LoopbackServer& operator=(const LoopbackServer&) = delete;

    const std::string& url() const { return m_url; }
    /// Answers the next request that has this method with `reply`, instead of asking the handler.
    void replyOnce(const std::string& method, const Reply& reply);
    /// The requests since the last call.
    std::vector<Request> takeRequests();

private:
    Reply answer(const Request& request);

    Handler m_handler;
    std::string m_url;
    std::mutex m_mutex;
    std::vector<Request> m_requests;
    std::vector<std::pair<std::string, Reply>> m_planned;
    std::atomic<bool> m_stop = false;
    std::unique_ptr<QThread> m_thread;
};

// From Qt, so that they do not share a mistake with the code under test.
std::string sha256Of(const std::string& content);
std::string gitHashOf(const std::string& content);

} // namespace headway::test
