#include "tests/core/hub/loopback_server.h"

#include "core/base/format.h"

#include <QCryptographicHash>
#include <QNetworkProxy>
#include <QTcpServer>
#include <QTcpSocket>
#include <QThread>

#include <algorithm>
#include <future>
#include <utility>

namespace headway::test {
namespace {

constexpr int patienceMs = 5000;

std::optional<Request> readRequest(QTcpSocket& socket) {
    std::string text;
    while (text.find("\r\n\r\n") == std::string::npos) {
        if (!socket.waitForReadyRead(patienceMs)) {
            return std::nullopt;
        }
        text += socket.readAll().toStdString();
    }
    Request request;
    std::istringstream in(text);
    in >> request.method >> request.path;
    for (std::string line; std::getline(in, line);) {
        if (const auto colon = line.find(':'); colon != std::string::npos) {
            request.headers[asciiLower(line.substr(0, colon))] = trimmed(line.substr(colon + 1));
        }
    }
    return request;
}

void send(QTcpSocket& socket, const Reply& reply, bool withBody) {
    if (reply.status != 0) {
        std::string text = concat("HTTP/1.1 ", reply.status, " Status\r\nConnection: close\r\n",
                                  "Content-Length: ", reply.body.size(), "\r\n");
        for (const auto& [name, value] : reply.headers) {
            text += concat(name, ": ", value, "\r\n");
        }
        text += "\r\n" + reply.body.substr(0, withBody ? reply.sendAtMost : 0);
        socket.write(text.data(), std::ssize(text));
        while (socket.bytesToWrite() > 0 && socket.waitForBytesWritten(patienceMs)) {
        }
    }
    if (!reply.staysOpen) {
        socket.close();
    }
}

std::string hashOf(const std::string& bytes, QCryptographicHash::Algorithm algorithm) {
    return QCryptographicHash::hash(QByteArray::fromStdString(bytes), algorithm)
        .toHex()
        .toStdString();
}

} // namespace

Reply replyWithRange(const Request& request, const std::string& content) {
    const auto range = request.headers.find("range");
    if (range == request.headers.end()) {
        return {200, {}, content};
    }
    const std::size_t start = std::stoul(range->second.substr(range->second.find('=') + 1));
    const std::string span = concat("bytes ", start, "-", content.size() - 1, "/", content.size());
    return {206, {{"Content-Range", span}}, content.substr(start)};
}

LoopbackServer::LoopbackServer(Handler handler) : m_handler(std::move(handler)) {
    const auto port = std::make_shared<std::promise<int>>();
    auto listening = port->get_future();
    m_thread.reset(QThread::create([this, port] {
        QTcpServer server;
        server.setProxy(QNetworkProxy::NoProxy);
        server.listen(QHostAddress::LocalHost);
        port->set_value(server.serverPort());
        while (!m_stop) {
            if (server.waitForNewConnection(10)) {
                QTcpSocket& socket = *server.nextPendingConnection();
                if (const auto request = readRequest(socket)) {
                    send(socket, answer(*request), request->method != "HEAD");
                }
            }
        }
    }));
    m_thread->start();
    m_url = concat("http://127.0.0.1:", listening.get());
}

LoopbackServer::~LoopbackServer() {
    m_stop = true;
    m_thread->wait();
}

void LoopbackServer::replyOnce(const std::string& method, const Reply& reply) {
    const std::lock_guard lock(m_mutex);
    m_planned.emplace_back(method, reply);
}

std::vector<Request> LoopbackServer::takeRequests() {
    const std::lock_guard lock(m_mutex);
    return std::exchange(m_requests, {});
}

Reply LoopbackServer::answer(const Request& request) {
    const std::lock_guard lock(m_mutex);
    m_requests.push_back(request);
    const auto planned = std::ranges::find_if(
        m_planned, [&](const auto& plan) { return plan.first == request.method; });
    if (planned == m_planned.end()) {
        return m_handler(request);
    }
    Reply reply = planned->second;
    m_planned.erase(planned);
    return reply;
}

std::string sha256Of(const std::string& content) {
    return hashOf(content, QCryptographicHash::Sha256);
}

std::string gitHashOf(const std::string& content) {
    return hashOf(concat("blob ", content.size(), '\0', content), QCryptographicHash::Sha1);
}

} // namespace headway::test
