#include "tests/fuzz/input.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>

namespace headway::fuzz {
namespace {

constexpr std::string_view divider = "\n==part==> ";
constexpr std::size_t nowhere = std::string_view::npos;

constexpr std::array edgeNumbers{"0",
                                 "-1",
                                 "1",
                                 "2",
                                 "3",
                                 "0.5",
                                 "17",
                                 "255",
                                 "65536",
                                 "16777216",
                                 "2147483647",
                                 "-2147483648",
                                 "4294967297",
                                 "1e-320",
                                 "1e300",
                                 "1e999",
                                 "-1e999",
                                 "9223372036854775807",
                                 "4611686018427387904",
                                 "18446744073709551615"};
constexpr std::array edgeValues{"null",   "true",     "false", "\"\"",   "\"x\"",   "\"L99H99\"",
                                "\"kl\"", "[]",       "[[]]",  "[null]", "[\"x\"]", "[0, 0]",
                                "{}",     "{\"\":0}", "-1",    "0",      "1e300",   ""};
constexpr std::array<std::int64_t, 8> edgeWords{
    0, -1, 1, 0x7F800000, 0x7FFFFFFF, -0x80000000LL, 1 << 24, INT64_MAX};

struct Span {
    std::size_t start = 0;
    std::size_t size = 0;
};

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isInWord(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '-' || c == '.';
}

/// The quoted texts, the words and numbers, and all that stands in brackets, roughly.
std::vector<Span> valuesIn(std::string_view text) {
    std::vector<Span> values;
    std::vector<std::size_t> open;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t start = at;
        const char first = text[at++];
        if (first == '"') {
            while (at < text.size() && text[at] != '"') {
                at += text[at] == '\\' ? 2 : 1;
            }
            at = std::min(at + 1, text.size());
            // To lose a key is the same as to lose its value.
            if (text.substr(at, 1) != ":") {
                values.push_back({start, at - start});
            }
        } else if (isInWord(first)) {
            while (at < text.size() && isInWord(text[at])) {
                ++at;
            }
            values.push_back({start, at - start});
        } else if (first == '[' || first == '{' || first == '(') {
            open.push_back(start);
        } else if ((first == ']' || first == '}' || first == ')') && !open.empty()) {
            values.push_back({open.back(), at - open.back()});
            open.pop_back();
        }
    }
    return values;
}

template <typename List>
auto anyOf(const List& list, Random& random) {
    return list[random.below(list.size())];
}

void damageValue(std::string& content, const std::vector<Span>& values, Random& random) {
    const Span value = anyOf(values, random);
    const std::string old = content.substr(value.start, value.size);
    const std::size_t how = random.below(8);
    std::string changed = anyOf(edgeValues, random);
    if (how < 5 && isDigit(old.back())) {
        changed = anyOf(edgeNumbers, random);
    } else if (how == 5) {
        changed = old + "," + old;
    } else if (how % 2 == 0) {
        const Span other = anyOf(values, random);
        changed = content.substr(other.start, other.size);
    }
    content.replace(value.start, value.size, changed);
}

void damageBytes(std::string& content, Random& random) {
    // Formats keep their headers and directories at the ends.
    const std::size_t reach = std::min<std::size_t>(content.size(), 1000);
    const std::array places{random.below(content.size()), random.below(reach),
                            content.size() - 1 - random.below(reach)};
    const std::size_t at = anyOf(places, random);
    const std::size_t size = std::min(content.size() - at, std::size_t{1} << random.below(4));
    const std::int64_t word = anyOf(edgeWords, random);
    switch (random.below(8)) {
    case 0:
        content.resize(at);
        break;
    case 1:
        content.erase(at, size);
        break;
    case 2:
        content.insert(at, content.substr(random.below(content.size()), 8 * size));
        break;
    case 3:
    case 4:
        std::memcpy(&content[at], &word, size);
        break;
    default:
        content[at] = static_cast<char>(content[at] ^ (1 << random.below(8)));
    }
}

} // namespace

std::string packed(const Input& input) {
    std::string bytes;
    for (const Part& part : input) {
        bytes.append(divider).append(part.name).append("\n").append(part.content);
    }
    return bytes;
}

Input unpacked(std::string_view bytes) {
    Input input;
    for (std::size_t at = bytes.find(divider); at != nowhere;) {
        const std::size_t start = at + divider.size();
        at = bytes.find(divider, start);
        const std::string_view part = bytes.substr(start, at - start);
        if (const std::size_t end = part.find('\n'); end != nowhere) {
            input.push_back({std::string(part.substr(0, end)), std::string(part.substr(end + 1))});
        }
    }
    return input;
}

void damage(std::string& content, Random& random) {
    const bool isText = content.find('\0') == nowhere;
    const std::vector<Span> values =
        isText && random.below(5) > 0 ? valuesIn(content) : std::vector<Span>();
    if (!values.empty()) {
        damageValue(content, values, random);
    } else if (content.empty()) {
        content = anyOf(edgeValues, random);
    } else {
        damageBytes(content, random);
    }
}

} // namespace headway::fuzz
