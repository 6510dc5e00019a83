#pragma once

#include "core/base/files.h"

#include <cstdint>
#include <span>

namespace headway {

/// Floats in a file with no name, which is gone however the process ends. It lies in $TMPDIR, or
/// else in /var/tmp, since /tmp is often memory.
class ScratchFile {
public:
    /// Reserves room for `count` floats. Throws Error, calling them `what`, if there is none.
    ScratchFile(std::int64_t count, const std::string& what);
    ~ScratchFile();
    ScratchFile(const ScratchFile&) = delete;
    ScratchFile& operator=(const ScratchFile&) = delete;

    void write(std::int64_t start, std::span<const float> values) const;
    void read(std::int64_t start, std::span<float> values) const;

private:
    [[noreturn]] void fail(int code) const;

    Path m_folder;
    std::string m_what;
    std::int64_t m_bytes;
    int m_descriptor = -1;
};

} // namespace headway
