#include "core/base/scratch_file.h"

#include "core/base/error.h"
#include "core/base/format.h"

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

namespace headway {
namespace {

constexpr std::int64_t floatBytes = sizeof(float);

/// Repeats pread or pwrite until it has moved all the bytes. Returns 0, or why it could not.
template <typename Byte, typename Move>
int moveAll(const Move& move, int descriptor, std::span<Byte> bytes, std::int64_t offset) {
    while (!bytes.empty()) {
        const std::int64_t moved = move(descriptor, bytes.data(), bytes.size(), offset);
        if (moved < 0 && errno == EINTR) {
            continue;
        }
        if (moved <= 0) {
            return moved < 0 ? errno : EIO;
        }
        bytes = bytes.subspan(moved);
        offset += moved;
    }
    return 0;
}

} // namespace

ScratchFile::ScratchFile(std::int64_t count, const std::string& what)
    : m_folder(environment("TMPDIR").value_or("/var/tmp")), m_what(what),
      m_bytes(count * floatBytes) {
    std::string name = (m_folder / "headway-XXXXXX").string();
    m_descriptor = ::mkostemp(name.data(), O_CLOEXEC);
    if (m_descriptor < 0) {
        fail(errno);
    }
    ::unlink(name.c_str());
    // A disk that is too small shows now, not after the long work.
    if (const int code = m_bytes > 0 ? ::posix_fallocate(m_descriptor, 0, m_bytes) : 0; code != 0) {
        ::close(m_descriptor);
        fail(code);
    }
}

ScratchFile::~ScratchFile() {
    ::close(m_descriptor);
}

void ScratchFile::write(std::int64_t start, std::span<const float> values) const {
    if (const int code =
            moveAll(::pwrite, m_descriptor, std::as_bytes(values), start * floatBytes)) {
        fail(code);
    }
}

void ScratchFile::read(std::int64_t start, std::span<float> values) const {
    if (const int code =
            moveAll(::pread, m_descriptor, std::as_writable_bytes(values), start * floatBytes)) {
        fail(code);
    }
}

void ScratchFile::fail(int code) const {
    throw Error(concat(m_what, " (", byteSize(m_bytes), ") do not fit in memory, and ",
                       m_folder.string(),
                       " cannot hold them: ", std::generic_category().message(code), "."),
                "Set TMPDIR to a folder with room, allow more memory, or use fewer rows.");
}

} // namespace headway
