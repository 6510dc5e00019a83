#include "core/data/archive.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/memory.h"

#include <algorithm>
#include <archive.h>
#include <archive_entry.h>
#include <memory>
#include <optional>
#include <set>

namespace headway {
namespace {

/// Deflate packs at most about 1,030 to one, so it takes an archive within an archive, or entries
/// that share their bytes, to pass this.
constexpr std::int64_t mostExpansion = 2000;
constexpr std::int64_t alwaysAllowedBytes = 64'000'000;
/// What an entry counts for beside its content: a header of tar.
constexpr std::int64_t entryBytes = 512;

class Reader {
public:
    Reader(std::string_view bytes, const std::string& source)
        : m_source(source), m_room(alwaysAllowedBytes + mostExpansion * std::ssize(bytes)) {
        archive_read_support_filter_gzip(m_archive.get());
        archive_read_support_format_zip(m_archive.get());
        archive_read_support_format_tar(m_archive.get());
        archive_read_support_format_empty(m_archive.get());
        if (!bytes.starts_with("PK")) {
            archive_read_support_format_raw(m_archive.get());
        }
        check(archive_read_open_memory(m_archive.get(), bytes.data(), bytes.size()) == ARCHIVE_OK);
    }

    /// The next regular file's name.
    std::optional<std::string> next() {
        for (archive_entry* entry = nullptr;;) {
            const int status = archive_read_next_header(m_archive.get(), &entry);
            if (status == ARCHIVE_EOF) {
                return std::nullopt;
            }
            // A name that the locale cannot spell is only a warning.
            check(status >= ARCHIVE_WARN);
            // Even to pass over an entry of a packed tar is to unpack it.
            count(m_listed,
                  entryBytes + std::clamp<std::int64_t>(archive_entry_size(entry), 0, m_room));
            if (archive_entry_filetype(entry) == AE_IFREG) {
                const char* name = archive_entry_pathname(entry);
                return name != nullptr ? std::string(name)
                                       : concat("unnamed ", ++m_unnamed, ".txt");
            }
        }
    }
    bool isLoneFile() const { return archive_format(m_archive.get()) == ARCHIVE_FORMAT_RAW; }

    std::string content(const Progress& progress) {
        // Reading a table takes a few times its size.
        const std::int64_t limit = availableMemory() / 3;
        std::string bytes;
        m_block.resize(std::size_t{1} << 20);
        while (true) {
            progress.step({"Unpacking"});
            const la_ssize_t size =
                archive_read_data(m_archive.get(), m_block.data(), m_block.size());
            check(size >= 0);
            if (size == 0) {
                return bytes;
            }
            count(m_unpacked, size);
            bytes.append(m_block, 0, static_cast<std::size_t>(size));
            if (std::ssize(bytes) > limit) {
                throw InputError(concat(m_source, " unpacks to more than ", byteSize(limit),
                                        ", too much for the free memory."),
                                 "Unpack it yourself, and give a part of it.");
            }
        }
    }

private:
    void count(std::int64_t& total, std::int64_t bytes) const {
        total += bytes;
        if (total > m_room) {
            throw InputError(concat(m_source, " would unpack to more than ", mostExpansion,
                                    " times its size, as no ordinary archive does."),
                             "Fetch it again if it is damaged, or unpack it yourself.");
        }
    }

    void check(bool succeeded) const {
        if (!succeeded) {
            const char* reason = archive_error_string(m_archive.get());
            throw InputError(concat(m_source, " cannot be unpacked (",
                                    reason != nullptr ? trimmed(reason) : "it is damaged", ")."),
                             "Fetch it again if it was cut short, or unpack it yourself.");
        }
    }

    std::string m_source;
    std::int64_t m_room;
    /// The sizes that the entries state, and what has really come out of them.
    std::int64_t m_listed = 0;
    std::int64_t m_unpacked = 0;
    std::string m_block;
    std::unique_ptr<archive, decltype(&archive_read_free)> m_archive{archive_read_new(),
                                                                     archive_read_free};
    int m_unnamed = 0;
};

} // namespace

bool isPacked(std::string_view bytes) {
    return bytes.starts_with("PK\x03\x04") || bytes.starts_with("\x1F\x8B");
}

std::vector<PackedFile>
unpack(std::string_view bytes, const std::string& source,
       const std::function<std::vector<std::string>(const std::vector<std::string>&)>& choose,
       const Progress& progress) {
    std::vector<PackedFile> files;
    std::vector<std::string> names;
    Reader listing(bytes, source);
    while (const auto name = listing.next()) {
        if (listing.isLoneFile()) {
            const std::size_t suffix = asciiLower(source).ends_with(".gz") ? 3 : 0;
            files.push_back({source.substr(0, source.size() - suffix), listing.content(progress)});
            return files;
        }
        names.push_back(*name);
    }
    names = choose(names);
    const std::set<std::string> chosen(names.begin(), names.end());
    Reader reader(bytes, source);
    while (const auto name = reader.next()) {
        if (chosen.contains(*name)) {
            files.push_back({*name, reader.content(progress)});
        }
    }
    return files;
}

} // namespace headway
