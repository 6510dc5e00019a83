#include "core/eval/baselines.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/random.h"
#include "core/model/fine_tuner.h"
#include "core/model/schedule.h"

#include <cmath>

namespace headway {
namespace {

constexpr std::size_t questionsPerStep = 4;
constexpr std::size_t documentsPerStep = 2;

/// With no primer, which would be most of every text.
std::vector<Continuation> trueAnswers(const LanguageModel& model,
                                      std::span<const Question* const> questions) {
    std::vector<Continuation> texts;
    for (const Question* question : questions) {
        std::vector<Continuation> choices = Framing{&model}.choices(*question);
        for (std::size_t i = 0; i < choices.size(); ++i) {
            if (question->choices[i].isTrue) {
                texts.push_back(std::move(choices[i]));
            }
        }
    }
    return texts;
}

} // namespace

FewShotFraming withExamples(const Framing& framing, std::vector<const Question*> examples,
                            int mostShots, std::int64_t room, std::uint64_t seed) {
    Random(seed, "few-shot examples").shuffle(examples);
    FewShotFraming result{framing};
    for (const Question* example : examples) {
        const std::string longer = joinParagraphs(
            {result.framing.preamble,
             concat("Q: ", example->text, "\nA: ", example->choices[example->best].text)});
        const auto tokens = std::ssize(framing.model->tokenizer.encode(longer + "\n\nQ:"));
        if (tokens + room <= framing.model->context()) {
            result.framing.preamble = longer;
            ++result.shots;
        }
        if (result.shots == mostShots) {
            break;
        }
    }
    return result;
}

void validate(const TrainingRecipe& recipe) {
    const bool sound = recipe.share > 0 && recipe.share <= 0.5 && recipe.epochs > 0 &&
                       recipe.learningRate > 0 && std::isfinite(recipe.learningRate);
    if (!sound) {
        throw InputError("The fine-tuning recipe has a value out of range.",
                         "Give a share above 0 and up to 0.5, and epochs and a rate above 0.");
    }
}

LanguageModel fineTune(const LanguageModel& model, std::vector<const Question*> examples,
                       const std::vector<TokenIds>& documents, const TrainingRecipe& recipe,
                       std::uint64_t seed, const std::string& stage, const Progress& progress) {
    FineTuner tuner(model, progress);
    Random random(seed, "fine-tuning");
    const auto steps = static_cast<std::int64_t>(
        recipe.epochs * ((examples.size() + questionsPerStep - 1) / questionsPerStep));
    std::int64_t step = 0;
    std::size_t nextDocument = 0;
    for (int epoch = 0; epoch < recipe.epochs; ++epoch) {
        random.shuffle(examples);
        for (std::size_t start = 0; start < examples.size(); start += questionsPerStep, ++step) {
            const double rate = scheduledRate(recipe.learningRate, step, steps);
            progress.step({stage, 2 * step, 2 * steps});
            const std::size_t size = std::min(questionsPerStep, examples.size() - start);
            tuner.step(trueAnswers(model, std::span(examples).subspan(start, size)), rate);

            progress.step({stage, 2 * step + 1, 2 * steps});
            std::vector<Continuation> general(documentsPerStep);
            for (Continuation& text : general) {
                text.ids = documents.at(nextDocument++ % documents.size());
            }
            tuner.step(general, rate);
        }
    }
    return tuner.finish();
}

} // namespace headway
