#include "core/tune/examples.h"
#include "core/tune/row_choice.h"
#include "core/tune/tuning.h"

#include <chrono>

namespace headway {
namespace {

/// In tokens read by a forward pass: what training costs for each token, and for each step's
/// optimiser and packing of weights. They are fitted to BERT on a CPU.
constexpr double trainedToken = 2.7;
constexpr double trainedStep = 300;

double tokensIn(const std::vector<TaskExample>& examples) {
    double tokens = 0;
    for (const TaskExample& example : examples) {
        tokens += static_cast<double>(example.ids.size());
    }
    return tokens;
}

double secondsPerToken(const Encoder& encoder, const std::vector<TaskExample>& examples) {
    std::vector<TokenIds> texts;
    std::int64_t tokens = 0;
    while (tokens < tokensPerPass) {
        texts.push_back(examples[texts.size() % examples.size()].ids);
        tokens += std::ssize(texts.back());
    }
    const EncoderReading reading{.layers = {encoder.spec().grid.layers - 1}};
    // The first pass starts threads and maps memory.
    encoder.forward(std::span(texts).first(1), reading);
    const auto start = std::chrono::steady_clock::now();
    encoder.forward(texts, reading);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    return taken.count() / static_cast<double>(tokens);
}

} // namespace

TuningCost estimateTuning(const EncoderModel& base, const TaskData& data, const TuningPlan& plan,
                          const Progress& progress) {
    constexpr std::int64_t enoughScored = 500;
    const TuningRecipe& recipe = plan.recipe;
    recipe.check();
    const auto encode = [&](const std::vector<TaskRow>& rows) {
        return encodeRows(base, rows, data.shape, recipe.maxTokens, progress);
    };
    const TuningRows rows = recipe.epochs > 0 ? chooseRows(data, recipe, plan.seed) : TuningRows{};
    const std::vector<TaskExample> train = encode(rows.train);
    const std::vector<TaskExample> scored =
        encode(sampleRows(data.scored, enoughScored, plan.seed));
    TuningCost cost{.trainRows = std::ssize(rows.train),
                    .selectRows = std::ssize(rows.select),
                    .cutRows = countCut(train),
                    .steps = recipe.epochs * recipe.stepsPerEpoch(std::ssize(rows.train))};
    if (train.empty() && scored.empty()) {
        return cost;
    }
    progress.step({"Timing the model"});
    const double unit = secondsPerToken(base.encoder, train.empty() ? scored : train);
    const double selectTokens = tokensIn(encode(rows.select));
    cost.seconds =
        unit * (recipe.frozen ? tokensIn(train) + selectTokens
                              : recipe.epochs * (trainedToken * tokensIn(train) + selectTokens) +
                                    trainedStep * static_cast<double>(cost.steps));
    if (!scored.empty()) {
        cost.secondsPerScoredRow = unit * tokensIn(scored) / static_cast<double>(scored.size());
    }
    return cost;
}

} // namespace headway
