#include "core/base/files.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/temporary_files.h"

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include <fcntl.h>
#include <unistd.h>

namespace headway {
namespace fs = std::filesystem;

namespace {

Error writeError(const Path& file, const std::string& reason) {
    return {concat("Cannot write ", file.string(), ": ", reason, "."),
            "Choose a folder that you can write to and that has free space."};
}

/// Without this a power cut could leave the new name on a file whose content never arrived.
void flushToDisk(const Path& temporary, const Path& file) {
    const int descriptor = ::open(temporary.c_str(), O_RDONLY | O_CLOEXEC);
    const bool failed = descriptor < 0 || (::fsync(descriptor) != 0 && errno != EINVAL);
    const std::string reason = std::strerror(errno);
    ::close(descriptor);
    if (failed) {
        throw writeError(file, reason);
    }
}

} // namespace

std::string readFile(const Path& file) {
    std::ifstream in(file, std::ios::binary);
    std::string content;
    std::array<char, 1 << 16> block{};
    while (in.read(block.data(), block.size()) || in.gcount() > 0) {
        content.append(block.data(), static_cast<std::size_t>(in.gcount()));
    }
    if (!in.is_open() || in.bad()) {
        throw InputError(concat("Cannot read ", file.string(), ": ", std::strerror(errno), "."),
                         "Check the path and its permissions.");
    }
    return content;
}

void replaceFile(const Path& file, const std::function<void(const Path&)>& write) {
    std::error_code code;
    if (fs::exists(file, code) && !fs::is_regular_file(file, code)) {
        throw InputError(concat(file.string(), " is a folder or a device."),
                         "Name an ordinary file.");
    }
    // Through a link, it is the link's target that is replaced.
    const Path target = fs::is_regular_file(file, code) ? fs::canonical(file) : fs::absolute(file);
    const Path folder = target.parent_path();
    fs::create_directories(folder, code);
    if (code || ::access(folder.c_str(), W_OK) != 0) {
        throw writeError(file, code ? code.message() : std::strerror(errno));
    }
    // The extension is kept, since some writers choose their format by it.
    const Path temporary = claimTemporaryFile(folder, file.filename().string());
    try {
        write(temporary);
        flushToDisk(temporary, file);
        fs::rename(temporary, target, code);
        if (code) {
            throw writeError(file, code.message());
        }
    } catch (const std::ios_base::failure&) {
        const std::string reason = std::strerror(errno);
        fs::remove(temporary, code);
        throw writeError(file, reason);
    } catch (...) {
        fs::remove(temporary, code);
        throw;
    }
}

void streamToFile(const Path& file, const std::function<void(std::ostream&)>& write) {
    replaceFile(file, [&](const Path& temporary) {
        std::ofstream out;
        out.exceptions(std::ios::failbit | std::ios::badbit);
        out.open(temporary, std::ios::binary);
        write(out);
        out.close();
    });
}

void writeFile(const Path& file, std::string_view content) {
    streamToFile(file, [&](std::ostream& out) { out << content; });
}

std::optional<std::string> environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

Path userCacheFolder() {
    if (const auto folder = environment("XDG_CACHE_HOME")) {
        return *folder;
    }
    return Path(environment("HOME").value_or(".")) / ".cache";
}

} // namespace headway
