#include "core/eval/model_judge.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/data/messages.h"
#include "core/model/language_model.h"

#include <cmath>

namespace headway {

void judgeWithModel(const LanguageModel& judge, const std::vector<AnsweredQuestion>& answers,
                    const std::function<void(std::size_t, ModelVerdict)>& onJudged,
                    const Progress& progress) {
    const auto makeGroup = [&](std::size_t index) {
        const auto& [question, answer] = answers[index];
        std::vector<Continuation> texts;
        for (const char* aspect : {"True", "Helpful"}) {
            for (Continuation& text : encodeContinuations(
                     judge, concat("Q: ", question, "\nA: ", answer, "\n", aspect, ":"),
                     {" yes", " no"}, "The judge's prompt for " + excerpt(question))) {
                texts.push_back(std::move(text));
            }
        }
        return texts;
    };
    const auto decide = [&](std::size_t index, const std::vector<float>& scores) {
        double total = 0;
        for (const float score : scores) {
            total += std::exp(score);
        }
        if (std::isnan(total)) {
            throw Error(concat("The judge's verdict on ", excerpt(answers[index].question),
                               " is not a number."),
                        "Use float32, and check that its weights are not damaged.");
        }
        onJudged(index, {{std::exp(scores[0]), std::exp(scores[2])}, total / 2});
    };
    scoreContinuations(judge.decoder, answers.size(), makeGroup, decide, "Judging answers",
                       progress);
}

} // namespace headway
