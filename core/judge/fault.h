#pragma once

#include <array>
#include <string_view>

namespace headway {

enum class AnswerFault { None, Empty, NoComment, Repetition, Gibberish };

constexpr auto enumNames(AnswerFault) {
    return std::array{"none", "empty", "no-comment", "repetition", "gibberish"};
}

/// The repetition and non-answer check, by the rules in docs/judge.md. Ordinary short, numeric and
/// non-English answers have no fault.
AnswerFault faultOf(std::string_view answer);

} // namespace headway
