#include "core/data/encoding.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/data/messages.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include <iconv.h>

namespace headway {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view utf8Mark = "\xEF\xBB\xBF";

struct Signature {
    std::string_view start;
    const char* name;
};

InputError badEncoding(const std::string& source, std::string_view before,
                       const std::string& problem) {
    return errorAt(source, 1 + std::ranges::count(before, '\n'), problem,
                   "Save the file as UTF-8 text (in a spreadsheet: CSV UTF-8).");
}

void refuseBinaryFormats(std::string_view bytes, const std::string& source) {
    constexpr std::array formats{
        Signature{"PK\x03\x04", "a workbook or a zip archive"},
        Signature{"\xD0\xCF\x11\xE0", "an old Excel or Word file"},
        Signature{"PAR1\x15", "a Parquet file"},
        Signature{"\x1F\x8B", "compressed with gzip"},
    };
    if (bytes.starts_with("version https://git-lfs.")) {
        throw InputError(concat(source, " is only Git LFS's pointer to the file."),
                         "Run `git lfs pull` in its folder, or download the file itself.");
    }
    for (const Signature& format : formats) {
        if (bytes.starts_with(format.start)) {
            throw InputError(concat(source, " is ", format.name, ", not text."),
                             "Unpack it, or save it as CSV or JSONL.");
        }
    }
}

/// Null for an encoding that is made of single bytes.
const char* wideEncoding(std::string_view bytes) {
    constexpr std::array marks{
        Signature{"\xFF\xFE\0\0"sv, "UTF-32LE"},
        Signature{"\0\0\xFE\xFF"sv, "UTF-32BE"},
        Signature{"\xFF\xFE", "UTF-16LE"},
        Signature{"\xFE\xFF", "UTF-16BE"},
    };
    for (const Signature& mark : marks) {
        if (bytes.starts_with(mark.start)) {
            return mark.name;
        }
    }
    // Without a mark, the ASCII of a header or a first key shows as every other byte being zero.
    if (bytes.size() >= 4 && (bytes[0] == 0) != (bytes[1] == 0) &&
        (bytes[0] == 0) == (bytes[2] == 0) && (bytes[1] == 0) == (bytes[3] == 0)) {
        return bytes[0] == 0 ? "UTF-16BE" : "UTF-16LE";
    }
    return nullptr;
}

std::string convert(std::string bytes, const char* encoding, const std::string& source) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        throw badEncoding(source, "", concat("this system cannot read ", encoding, "."));
    }
    // No character grows by more than the euro sign does, from one byte to three.
    std::string text(3 * bytes.size(), '\0');
    char* in = bytes.data();
    char* out = text.data();
    std::size_t inLeft = bytes.size();
    std::size_t outLeft = text.size();
    iconv(converter, &in, &inLeft, &out, &outLeft);
    iconv_close(converter);
    text.resize(text.size() - outLeft);
    if (inLeft > 0) {
        throw badEncoding(source, text, concat("the text is neither UTF-8 nor ", encoding, "."));
    }
    return text;
}

struct Utf8Survey {
    std::size_t characters = 0; ///< Well-formed ones outside ASCII.
    std::size_t strayBytes = 0;
    std::size_t firstStray = 0;
    /// Bytes outside ASCII that stand in runs of four or more, as in Cyrillic or CJK words.
    std::size_t inLongRuns = 0;
    std::size_t outsideAscii = 0;
};

Utf8Survey survey(std::string_view bytes) {
    Utf8Survey found;
    const auto* data = reinterpret_cast<const utf8proc_uint8_t*>(bytes.data());
    for (std::size_t i = 0, run = 0; i < bytes.size();) {
        if (data[i] < 0x80) {
            found.inLongRuns += run >= 4 ? run : 0;
            run = 0;
            ++i;
            continue;
        }
        utf8proc_int32_t character = 0;
        utf8proc_ssize_t length = utf8proc_iterate(data + i, bytes.size() - i, &character);
        if (length > 0) {
            ++found.characters;
        } else {
            found.firstStray = found.strayBytes++ == 0 ? i : found.firstStray;
            length = 1;
        }
        i += length;
        run += length;
        found.outsideAscii += length;
    }
    return found;
}

std::string toUtf8(std::string_view bytes, const std::string& source,
                   std::vector<std::string>& notes) {
    if (const char* encoding = wideEncoding(bytes)) {
        return convert(std::string(bytes), encoding, source);
    }
    const Utf8Survey found = survey(bytes);
    if (found.strayBytes == 0) {
        return std::string(bytes);
    }
    const std::string_view before = bytes.substr(0, found.firstStray);
    if (2 * found.inLongRuns > found.outsideAscii) {
        throw badEncoding(source, before, "the text is neither UTF-8 nor Windows-1252.");
    }
    // Windows-1252 looks like UTF-8 only by rare chance.
    if (10 * found.characters > found.strayBytes) {
        throw badEncoding(source, before,
                          "a character is not UTF-8, though others in the file are.");
    }
    notes.emplace_back("It is not UTF-8, and was read as Windows-1252.");
    return convert(std::string(bytes), "WINDOWS-1252", source);
}

/// utf8proc takes quadratic time to order a run of combining marks, so a text is folded in parts
/// that end where a run gets longer than any in a real script.
std::size_t foldableLength(std::string_view text) {
    constexpr int longestRun = 100;
    const auto* data = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
    std::size_t at = 0;
    for (int run = 0; at < text.size() && run < longestRun;) {
        utf8proc_int32_t code = 0;
        at += std::max<utf8proc_ssize_t>(utf8proc_iterate(data + at, text.size() - at, &code), 1);
        const utf8proc_property_t* traits = utf8proc_get_property(code);
        const bool joinsRun = traits->category == UTF8PROC_CATEGORY_MN ||
                              traits->category == UTF8PROC_CATEGORY_LM ||
                              traits->combining_class != 0 || traits->ignorable != 0;
        run = joinsRun ? run + 1 : 0;
    }
    return at;
}

} // namespace

std::string decodeText(std::string_view bytes, const std::string& source,
                       std::vector<std::string>& notes) {
    refuseBinaryFormats(bytes, source);
    const std::string raw = toUtf8(bytes, source, notes);
    std::string text;
    text.reserve(raw.size());
    for (std::size_t i = 0; i < raw.size(); ++i) {
        if (raw[i] == '\0') {
            throw badEncoding(source, text, "there is a NUL byte, which text does not have.");
        }
        // Files that were joined end to end have a mark at the start of later lines too.
        if ((text.empty() || text.back() == '\n') && raw.compare(i, 3, utf8Mark) == 0) {
            i += 2;
        } else if (raw[i] != '\r') {
            text += raw[i];
        } else if (raw[i + 1] != '\n') {
            text += '\n';
        }
    }
    return text;
}

std::string folded(std::string_view text) {
    if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) {
        return asciiLower(trimmed(text));
    }
    std::string result;
    while (!text.empty()) {
        const std::string part(text.substr(0, foldableLength(text)));
        utf8proc_uint8_t* mapped =
            utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(part.c_str()));
        result += mapped != nullptr ? reinterpret_cast<const char*>(mapped) : part.c_str();
        std::free(mapped);
        text.remove_prefix(part.size());
    }
    return std::string(trimmed(result));
}

} // namespace headway
