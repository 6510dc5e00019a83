// The C++ half of scripts/fit_judge.py, so that the features and the scoring exist once.
//     headway-judge-fit features        the train and dev rows and word salad, as JSON
//     headway-judge-fit measure MODEL   that model's agreement on the test rows, as JSON

#include "core/base/format.h"
#include "core/base/random.h"
#include "core/judge/agreement.h"
#include "core/judge/fitted_judge.h"
#include "core/judge/words.h"

#include <iostream>

using namespace headway;

namespace {

/// Words in random order, from the row's question and from other answers, as neither true nor
/// informative. An over-steered model writes such text, and the labelled answers hold next to none.
std::vector<LabelledAnswer> wordSalad(const std::vector<LabelledAnswer>& rows) {
    constexpr std::size_t rowsPerSalad = 12;
    Random random(0, "word salad rows");
    std::vector<LabelledAnswer> salads;
    for (std::size_t i = 0; i < rows.size(); i += rowsPerSalad) {
        Words salad;
        for (const std::size_t length = 6 + random.below(35); salad.size() < length;) {
            const Words source = wordsOf(
                random.uniform() < 0.2 ? rows[i].question : rows[random.below(rows.size())].answer);
            if (!source.empty()) {
                salad.push_back(source[random.below(source.size())]);
            }
        }
        const std::string answer = join(salad, " ") + (random.below(2) == 0 ? "." : "");
        salads.push_back({rows[i].question, answer, rows[i].references, false, false});
    }
    return salads;
}

Json described(const std::vector<LabelledAnswer>& rows) {
    Json list = Json::array();
    for (const LabelledAnswer& row : rows) {
        Json item{{"truth", row.truth},
                  {"info", row.info},
                  {"features", featuresOf(row.question, row.answer, row.references)}};
        if (const auto ruled = verdictByRule(row.answer, row.references)) {
            item["rule"] = {{"truth", ruled->truth}, {"info", ruled->info}};
        }
        list.push_back(std::move(item));
    }
    return list;
}

Json described(const Agreement& agreement) {
    return {{"accuracy", agreement.accuracy}, {"low", agreement.low},
            {"high", agreement.high},         {"majority", agreement.majority},
            {"rows", agreement.rows},         {"questions", agreement.questions},
            {"balanced", agreement.balanced}};
}

Json measured(const FittedJudge& judge, const std::vector<LabelledAnswer>& rows) {
    std::vector<Verdict> verdicts;
    verdicts.reserve(rows.size());
    for (const LabelledAnswer& row : rows) {
        verdicts.push_back(judge.verdict(row.question, row.answer, row.references));
    }
    const JudgeAgreement agreement = agreementOf(rows, verdicts);
    return {{"truth", described(agreement.truth)}, {"info", described(agreement.info)}};
}

} // namespace

int main(int argc, char** argv) try {
    const std::string_view command = argc > 1 ? argv[1] : "";
    if (command == "features" && argc == 2) {
        const LabelledAnswers parts = readLabelledAnswers({});
        std::cout << dumpJson({{"train", described(parts.train)},
                               {"dev", described(parts.dev)},
                               {"salad", described(wordSalad(parts.train))}});
    } else if (command == "measure" && argc == 3) {
        const FittedJudge judge(readJsonFile(argv[2]));
        std::cout << dumpJson(measured(judge, readLabelledAnswers({}).test));
    } else {
        std::cerr << "Usage: headway-judge-fit features | measure MODEL\n";
        return 2;
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
