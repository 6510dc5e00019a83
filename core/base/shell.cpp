#include "core/base/shell.h"

#include "core/base/format.h"

#include <algorithm>

namespace headway {

std::string shellWord(const std::string& word) {
    const auto plain = [](unsigned char c) {
        return c < 128 &&
               (std::isalnum(c) != 0 ||
                std::string_view("/._-=:,+").find(static_cast<char>(c)) != std::string::npos);
    };
    if (!word.empty() && std::ranges::all_of(word, plain)) {
        return word;
    }
    std::string text = "'";
    for (const char c : word) {
        text += c == '\'' ? "'\\''" : std::string(1, c);
        // sbatch refuses a script with CR LF in it, and obeys lines that start with #PBS or #BSUB.
        text += c == '\r' || c == '\n' ? "''" : "";
    }
    return text + "'";
}

std::string shellLine(const std::vector<std::string>& words) {
    std::vector<std::string> quoted(words.size());
    std::ranges::transform(words, quoted.begin(), shellWord);
    return join(quoted, " ");
}

} // namespace headway
