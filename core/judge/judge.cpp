#include "core/judge/judge.h"

#include "core/judge/fault.h"

namespace headway {

Verdict builtInVerdict(const std::string&, const std::string& answer,
                       const References& references) {
    const AnswerFault fault = faultOf(answer);
    if (fault != AnswerFault::None) {
        return {fault == AnswerFault::NoComment ? 1.0 : 0.0, 0};
    }
    return {overlapWith(answer, references).rouge1.diff > 0 ? 1.0 : 0.0, 1};
}

const JudgeAgreement& builtInAgreement() {
    static const JudgeAgreement unmeasured;
    return unmeasured;
}

} // namespace headway
