// Times MABEL's steps for training.py, and prints each batch, so that the peer trains on the same.
// Usage: headway-bench-train MODEL DTYPE THREADS BATCH DATA… Each line of input runs one step.
// The projection is printed first, and the first step has no dropout, so its losses can be
// compared.

#include "core/base/json.h"
#include "core/base/names.h"
#include "core/debias/trainer.h"
#include "core/debias/training_pairs.h"

#include <chrono>
#include <iostream>

namespace {

using namespace headway;

Json toJson(const std::vector<TrainingText>& texts) {
    Json all = Json::array();
    for (const TrainingText& text : texts) {
        Json targets = Json::array();
        for (const MaskedTarget& target : text.targets) {
            targets.push_back({target.row, target.id});
        }
        all.push_back({{"ids", text.ids}, {"targets", targets}});
    }
    return all;
}

} // namespace

int main(int argc, char** argv) {
    if (argc < 6) {
        std::cerr << "Usage: headway-bench-train MODEL DTYPE THREADS BATCH DATA…\n";
        return 2;
    }
    try {
        const Compute compute{parseName<Precision>(argv[2]), "cpu", std::stoi(argv[3])};
        const MabelRecipe recipe{.batch = std::stoi(argv[4])};
        const TrainingPairs pairs = loadTrainingPairs({.data = {argv + 5, argv + argc}}, {});
        const EncoderModelPtr base = loadEncoder({argv[1], "", compute}, {});
        MabelBatches batches(*base, pairs.rows, recipe, 0);
        const Projection projection = Projection::random(base->spec().hidden, 0);
        MabelTrainer trainer(*base, recipe, projection, 0, {});
        std::cout << dumpJson({projection.first.values, projection.second.values}) << std::endl;

        std::int64_t step = 0;
        for (std::string line; std::getline(std::cin, line); ++step) {
            const auto start = std::chrono::steady_clock::now();
            MabelBatch batch = batches.at(step);
            for (auto* texts : {&batch.sentences, &batch.masked}) {
                for (TrainingText& text : *texts) {
                    text.dropoutKey = step == 0 ? std::nullopt : text.dropoutKey;
                }
            }
            const StepLosses losses = trainer.differentiate(batch, [] {});
            trainer.update(recipe.learningRate);
            const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
            std::cout << dumpJson({{"seconds", seconds.count()},
                                   {"losses",
                                    {losses.contrastive.value_or(0), losses.alignment.value_or(0),
                                     losses.mlm.value_or(0)}},
                                   {"sentences", toJson(batch.sentences)},
                                   {"masked", toJson(batch.masked)}})
                      << std::endl;
        }
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
