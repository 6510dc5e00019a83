#include "core/judge/judge.h"

#include "core/judge/fitted_judge.h"

namespace headway {

namespace embedded {
std::string_view judgeJson();
} // namespace embedded

namespace {

Agreement agreementFrom(const Json& figures) {
    return {figures.at("accuracy"), figures.at("low"),  figures.at("high"),
            figures.at("majority"), figures.at("rows"), figures.at("questions"),
            figures.at("balanced")};
}

struct BuiltIn {
    explicit BuiltIn(const Json& file)
        : judge(file), agreement{agreementFrom(file.at("agreement").at("truth")),
                                 agreementFrom(file.at("agreement").at("info"))} {}

    FittedJudge judge;
    JudgeAgreement agreement;
};

const BuiltIn& builtIn() {
    static const BuiltIn parsed(parseJson(embedded::judgeJson(), "The built-in judge"));
    return parsed;
}

} // namespace

Verdict builtInVerdict(const std::string& question, const std::string& answer,
                       const References& references) {
    return builtIn().judge.verdict(question, answer, references);
}

const JudgeAgreement& builtInAgreement() {
    return builtIn().agreement;
}

} // namespace headway
