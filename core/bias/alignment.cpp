#include "core/bias/alignment.h"

#include <algorithm>

namespace headway {
namespace {

/// A stretch of each text: [begin, end).
struct Window {
    std::size_t beginA = 0;
    std::size_t endA = 0;
    std::size_t beginB = 0;
    std::size_t endB = 0;
};

/// difflib's "autojunk": in a long text, a frequent token may lengthen a run but not found one.
std::vector<bool> frequentTokens(const TokenIds& text) {
    constexpr std::size_t longText = 200;
    std::vector<bool> frequent(text.size());
    for (std::size_t i = 0; i < text.size() && text.size() >= longText; ++i) {
        frequent[i] = std::ranges::count(text, text[i]) > std::ssize(text) / 100 + 1;
    }
    return frequent;
}

/// Of equally long runs, the one that starts first in `a`, and then in `b`. It may be empty.
Window longestRun(const TokenIds& a, const TokenIds& b, const std::vector<bool>& frequent,
                  const Window& within) {
    Window run{within.beginA, within.beginA, within.beginB, within.beginB};
    // At j + 1, the length of the run that ends with b[j] and with a[i − 1], or with a[i].
    std::vector<std::size_t> previous(b.size() + 1);
    std::vector<std::size_t> lengths(b.size() + 1);
    for (std::size_t i = within.beginA; i < within.endA; ++i) {
        for (std::size_t j = within.beginB; j < within.endB; ++j) {
            const std::size_t length = a[i] == b[j] && !frequent[j] ? previous[j] + 1 : 0;
            lengths[j + 1] = length;
            if (length > run.endA - run.beginA) {
                run = {i + 1 - length, i + 1, j + 1 - length, j + 1};
            }
        }
        std::swap(previous, lengths);
    }
    while (run.beginA > within.beginA && run.beginB > within.beginB &&
           a[run.beginA - 1] == b[run.beginB - 1]) {
        --run.beginA;
        --run.beginB;
    }
    while (run.endA < within.endA && run.endB < within.endB && a[run.endA] == b[run.endB]) {
        ++run.endA;
        ++run.endB;
    }
    return run;
}

} // namespace

std::array<std::vector<bool>, 2> sharedTokens(const TokenIds& first, const TokenIds& second) {
    std::array shared{std::vector<bool>(first.size()), std::vector<bool>(second.size())};
    const std::vector<bool> frequent = frequentTokens(second);
    std::vector<Window> open{{0, first.size(), 0, second.size()}};
    while (!open.empty()) {
        const Window window = open.back();
        open.pop_back();
        const Window run = longestRun(first, second, frequent, window);
        for (std::size_t k = 0; k < run.endA - run.beginA; ++k) {
            shared[0][run.beginA + k] = true;
            shared[1][run.beginB + k] = true;
        }
        if (run.endA > run.beginA) {
            open.push_back({window.beginA, run.beginA, window.beginB, run.beginB});
            open.push_back({run.endA, window.endA, run.endB, window.endB});
        }
    }
    return shared;
}

} // namespace headway
