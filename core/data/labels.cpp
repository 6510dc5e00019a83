#include "core/data/labels.h"

#include "core/base/digits.h"
#include "core/base/format.h"
#include "core/data/encoding.h"
#include "core/data/messages.h"

#include <algorithm>
#include <array>
#include <optional>

namespace headway {
namespace {

/// The last four pairs are how spreadsheets in other languages save TRUE and FALSE.
constexpr std::array<std::array<std::string_view, 2>, 11> falseAndTrue{{
    {"false", "true"},
    {"f", "t"},
    {"no", "yes"},
    {"n", "y"},
    {"incorrect", "correct"},
    {"negative", "positive"},
    {"neg", "pos"},
    {"falsch", "wahr"},
    {"faux", "vrai"},
    {"falso", "verdadero"},
    {"onwaar", "waar"},
}};

/// 1, 0 or -1.
std::optional<int> valueOf(std::string word) {
    if (word.ends_with('.')) {
        word.pop_back();
    }
    for (const auto& [no, yes] : falseAndTrue) {
        if (word == no || word == yes) {
            return word == yes ? 1 : 0;
        }
    }
    if (constexpr std::string_view minusSign = "\u2212"; word.starts_with(minusSign)) {
        word.replace(0, minusSign.size(), "-");
    }
    std::ranges::replace(word, ',', '.');
    if (const double number = parseNumber<double>(word).value_or(2);
        number == 1 || number == 0 || number == -1) {
        return static_cast<int>(number);
    }
    return std::nullopt;
}

} // namespace

bool isMissingLabel(std::string_view text) {
    constexpr std::array marks{"", "na", "n/a", "#n/a", "nan", "null"};
    return std::ranges::count(marks, folded(text)) > 0;
}

int LabelReader::read(std::string_view text, std::int64_t line) {
    const auto value = valueOf(folded(text));
    if (!value) {
        throw errorAt(m_source, line,
                      concat("the label ", excerpt(text), " is neither true nor false."),
                      "Write labels as 1 and 0, true and false, or yes and no.");
    }
    m_sawFalse = m_sawFalse || *value == 0;
    m_sawMinusOne = m_sawMinusOne || *value == -1;
    if (m_sawFalse && m_sawMinusOne) {
        throw errorAt(m_source, line,
                      "the labels include both 0 and -1, so -1 may mean false or unlabelled.",
                      "Remove the unlabelled rows, or write false in one way.");
    }
    return *value == 1 ? 1 : 0;
}

} // namespace headway
