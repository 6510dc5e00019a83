#include "core/text/tokenizer/pattern.h"

#include "core/base/error.h"
#include "core/text/tokenizer/regex_dialect.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>
#include <array>
#include <memory>

namespace headway::tokenizer {
namespace {

PCRE2_SPTR units(std::string_view text) {
    return reinterpret_cast<PCRE2_SPTR>(text.data());
}

std::string describe(int error) {
    std::array<PCRE2_UCHAR, 256> message{};
    pcre2_get_error_message(error, message.data(), message.size());
    return reinterpret_cast<const char*>(message.data());
}

using Limits = std::unique_ptr<pcre2_match_context, decltype(&pcre2_match_context_free)>;

/// PCRE2 counts its steps anew at each place in a text, so its own limit of ten million lets a
/// pattern that backtracks badly take minutes over one sentence. Real ones take linear time.
Limits limitsFor(std::size_t bytes) {
    constexpr std::uint32_t heapKibibytes = 1 << 20;
    Limits limits(pcre2_match_context_create(nullptr), pcre2_match_context_free);
    pcre2_set_match_limit(limits.get(), std::min<std::size_t>(100'000 + 100 * bytes, 10'000'000));
    pcre2_set_heap_limit(limits.get(), heapKibibytes);
    return limits;
}

std::vector<Match> findMatches(const pcre2_code* code, std::size_t patternBytes,
                               std::string_view text) {
    const Limits limits = limitsFor(patternBytes + text.size());
    const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> data(
        pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
    std::vector<Match> matches;
    std::size_t from = 0;
    // A check for UTF-8 would read the rest of the text again at every match.
    const auto search = [&](std::uint32_t options) {
        return pcre2_match(code, units(text), text.size(), from, options | PCRE2_NO_UTF_CHECK,
                           data.get(), limits.get());
    };
    while (from < text.size()) {
        int status = search(0);
        if (status == PCRE2_ERROR_JIT_STACKLIMIT) {
            status = search(PCRE2_NO_JIT);
        }
        if (status == PCRE2_ERROR_NOMATCH) {
            break;
        }
        if (status < 0) {
            throw InputError("The tokenizer's pattern gave up on a text (" + describe(status) +
                                 ").",
                             "Shorten the text's longest run of like characters. If it has none, "
                             "fetch the tokenizer again.");
        }
        const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(data.get());
        // An empty match where the last one ended does not count, and the search moves on.
        if (!matches.empty() && matches.back().end == offsets[1]) {
            from += firstUnit(text.substr(from)).length;
        } else {
            matches.push_back({offsets[0], offsets[1]});
            from = offsets[1];
        }
    }
    return matches;
}

Pattern compile(std::string_view source, std::uint32_t options, const Setting& origin) {
    int error = 0;
    PCRE2_SIZE offset = 0;
    const std::shared_ptr<pcre2_code> code(
        pcre2_compile(units(source), source.size(), options | PCRE2_UTF, &error, &offset, nullptr),
        pcre2_code_free);
    if (!code) {
        origin.reject("is not a usable regular expression (" + describe(error) + ")");
    }
    // Where there is no JIT this fails, and matching is only slower.
    pcre2_jit_compile(code.get(), PCRE2_JIT_COMPLETE);
    return {[code, bytes = source.size()](std::string_view text) {
        return findMatches(code.get(), bytes, text);
    }};
}

} // namespace

Pattern Pattern::regex(std::string_view source, const Setting& origin) {
    // In Oniguruma, ^ and $ always match at each line feed.
    return compile("(*LF)" + toPcre2(source, origin),
                   PCRE2_UCP | PCRE2_MULTILINE | PCRE2_NEVER_BACKSLASH_C, origin);
}

Pattern Pattern::literal(std::string_view text, const Setting& origin) {
    return compile(text, PCRE2_LITERAL, origin);
}

Pattern Pattern::read(const Setting& pattern) {
    const Setting source = pattern["Regex"];
    const Setting text = pattern["String"];
    return source.isNull() ? literal(text.text(), text) : regex(source.text(), source);
}

Pattern Pattern::character(CharacterTest test) {
    return {[test](std::string_view text) {
        std::vector<Match> matches;
        for (std::size_t at = 0; at < text.size();) {
            const Utf8Unit unit = firstUnit(text.substr(at));
            if (test(unit.code)) {
                matches.push_back({at, at + unit.length});
            }
            at += unit.length;
        }
        return matches;
    }};
}

} // namespace headway::tokenizer
