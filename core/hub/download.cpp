#include "core/hub/download.h"

#include "core/base/format.h"
#include "core/hub/checksum.h"
#include "core/hub/file_lock.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace headway {
namespace fs = std::filesystem;

namespace {

/// Broken connections in a row that brought nothing new.
constexpr int maxFruitlessTries = 3;

/// A job inside one of our steps worked on the same file, so what we knew of it is out of date.
struct Overtaken : std::exception {};
struct TooLong : std::exception {};

/// -1 if there is no such file.
std::int64_t sizeOf(const Path& file) {
    std::error_code code;
    const auto size = fs::file_size(file, code);
    return code ? -1 : static_cast<std::int64_t>(size);
}

bool hasRightSize(const Download& job, const Path& file) {
    return job.size < 0 ? sizeOf(file) >= 0 : sizeOf(file) == job.size;
}

void prepareFolder(const Download& job, std::int64_t missing) {
    std::error_code code;
    fs::create_directories(job.target.parent_path(), code);
    if (code) {
        throw cacheWriteError(job.target, code.message());
    }
    // Some network file systems report no capacity at all.
    const fs::space_info space = fs::space(job.target.parent_path(), code);
    const auto available = static_cast<std::int64_t>(space.available);
    if (!code && space.capacity > 0 && available >= 0 && missing > available) {
        throw cacheWriteError(job.target, concat(job.name, " needs ", byteSize(missing), " and ",
                                                 byteSize(available), " are free"));
    }
}

void receiveRest(const Download& job, const Path& partial, const Progress& progress) {
    HttpRequest request = job.request;
    request.offset = std::max<std::int64_t>(sizeOf(partial), 0);
    prepareFolder(job, job.size - request.offset);
    std::ofstream out(partial, std::ios::binary | std::ios::app);
    if (!out) {
        throw cacheWriteError(partial, std::strerror(errno));
    }
    if (job.size >= 0 && request.offset >= job.size) {
        return;
    }

    ProgressStep state{"Downloading " + job.name, request.offset,
                       std::max<std::int64_t>(job.size, 0), true};
    bool first = true;
    const auto receive = [&](const HttpResponse& response, std::string_view bytes) {
        if (first && response.status != 206) {
            out.close();
            out.open(partial, std::ios::binary | std::ios::trunc);
            state.done = 0;
        }
        first = false;
        // Flushed at once, since the next step may hand the file to another job.
        if (!(out << bytes).flush()) {
            throw cacheWriteError(partial, std::strerror(errno));
        }
        state.done += std::ssize(bytes);
        if (job.size >= 0 && state.done > job.size) {
            throw TooLong();
        }
    };
    try {
        const HttpResponse response = httpGet(request, receive, progress, state);
        // 416 says that there is nothing after our last byte; the checks decide what that means.
        if (!response.succeeded() && response.status != 416) {
            throw refusal(request.url, response, job.name);
        }
    } catch (const TooLong&) {
        return;
    }
    progress.step(state);
}

void receiveDespiteBreaks(const Download& job, const Path& partial, const Progress& progress) {
    std::int64_t furthest = std::max<std::int64_t>(sizeOf(partial), 0);
    for (int fruitless = 0;;) {
        try {
            receiveRest(job, partial, progress);
            return;
        } catch (const NetworkError& error) {
            fruitless = sizeOf(partial) > furthest ? 0 : fruitless + 1;
            furthest = std::max(furthest, sizeOf(partial));
            if (furthest == 0) {
                throw;
            }
            if (fruitless == maxFruitlessTries) {
                throw NetworkError(error.cause(),
                                   concat(error.remedy(), " The download of ", job.name,
                                          " will go on from ", byteSize(furthest), "."));
            }
        }
        waitFor(std::chrono::milliseconds(500) * fruitless, progress,
                {"Downloading " + job.name, furthest, std::max<std::int64_t>(job.size, 0), true});
    }
}

void receiveAndVerify(const Download& job, const Progress& progress) {
    const Path partial = job.target.string() + ".incomplete";
    const bool resumed = sizeOf(partial) > 0;
    receiveDespiteBreaks(job, partial, progress);
    std::error_code code;
    if (hasRightSize(job, partial) &&
        (job.checksum.empty() ||
         hasChecksum(partial, job.checksum, progress, "Verifying " + job.name))) {
        replaceFile(job.target, [&](const Path& file) { fs::rename(partial, file, code); });
        return;
    }
    fs::remove(partial, code);
    // If the damage may lie in the bytes of an earlier run, the caller starts again from nothing.
    if (!resumed || code) {
        throw Error(concat(job.name, " from ", serverOf(job.request.url),
                           " does not match its checksum, and was discarded."),
                    "Try again. If it happens again, a proxy or mirror is changing the file.");
    }
}

} // namespace

void download(const Download& job, const Progress& progress) {
    if (hasRightSize(job, job.target)) {
        return;
    }
    FileLock lock(job.lock, progress, {"Waiting for another download of " + job.name});
    const Progress watchful{[&](const ProgressStep& state) {
                                progress.step(state);
                                if (lock.takeBorrowed()) {
                                    throw Overtaken();
                                }
                            },
                            progress.onWarning};
    while (!hasRightSize(job, job.target)) {
        try {
            receiveAndVerify(job, watchful);
        } catch (const Overtaken&) {
            continue;
        }
    }
}

} // namespace headway
