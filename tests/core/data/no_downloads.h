#pragma once

#include "tests/support/paths.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

namespace headway::test {

/// Points the catalogue at a loopback port that this object holds and never listens on.
class NoDownloads {
public:
    NoDownloads() = default;
    ~NoDownloads() { ::close(m_socket); }
    NoDownloads(const NoDownloads&) = delete;
    NoDownloads& operator=(const NoDownloads&) = delete;

private:
    std::string reservePort() const {
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof(address);
        auto* generic = reinterpret_cast<sockaddr*>(&address);
        if (::bind(m_socket, generic, size) != 0 || ::getsockname(m_socket, generic, &size) != 0) {
            qFatal("Cannot reserve a loopback port.");
        }
        return "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port));
    }

    int m_socket = ::socket(AF_INET, SOCK_STREAM, 0);
    ScratchFolder m_cacheFolder;
    ScopedVariable m_endpoint{"HEADWAY_DATA_ENDPOINT", reservePort()};
    ScopedVariable m_cache{"XDG_CACHE_HOME", m_cacheFolder.path()};
    ScopedVariable m_proxy{"no_proxy", "127.0.0.1"};
};

} // namespace headway::test
