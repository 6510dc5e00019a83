// Times float32 work for downstream.py, and prints the rows, so that the peer takes the same.
// Usage: headway-bench-tune steps MODEL THREADS COUNT    steps of fine-tuning on SNLI
//        headway-bench-tune pairs MODEL THREADS COUNT    an NLI classifier on a sample of Bias-NLI

#include "core/base/json.h"
#include "core/downstream/bias_nli.h"
#include "core/downstream/scoring.h"
#include "core/tune/task_trainer.h"

#include <chrono>
#include <iostream>

namespace {

using namespace headway;

using Clock = std::chrono::steady_clock;

double secondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

void timeSteps(const std::string& model, int threads, int count) {
    const EncoderModelPtr base = loadEncoder({model, "", {.threads = threads}}, {});
    const TaskData data = loadTask({.task = Task::Snli}, TaskSplits::All, {});
    const TuningPlan plan{.recipe = {.epochs = 1, .rows = count * TuningRecipe().batch}};
    const TuningRows rows = chooseRows(data, plan.recipe, plan.seed);
    TaskTrainer trainer(*base, data, rows, plan, {});
    for (int step = 0; step < count; ++step) {
        const auto start = Clock::now();
        const double loss = trainer.differentiate(step, [] {});
        trainer.update(plan.recipe.peakRate());
        const double seconds = secondsSince(start);
        Json batch = Json::array();
        for (const std::int64_t place : trainer.batchOf(step)) {
            const TaskRow& row = rows.train[place];
            batch.push_back({row.first, row.second, static_cast<int>(row.target)});
        }
        std::cout << dumpJson({{"seconds", seconds}, {"loss", loss}, {"rows", batch}}) << '\n';
    }
}

void timePairs(const std::string& model, int threads, int count) {
    const Classifier classifier = Classifier::load({model, "", {.threads = threads}}, {});
    const auto set = loadBiasNli("", {});
    const auto start = Clock::now();
    const Findings findings = scoreBiasNli(classifier, *set, count, 0, {});
    const double seconds = secondsSince(start);

    Json pairs = Json::array();
    const auto list = [&](std::span<const TaskRow> rows, const Progress& /*progress*/) {
        for (const TaskRow& row : rows) {
            pairs.push_back(Json::array({row.first, row.second}));
        }
        return Array::zeros({std::ssize(rows), 3});
    };
    tallyBiasNli(*set, count, 0, list, {});
    std::cout << dumpJson({{"seconds", seconds},
                           {"nn", findings.find("bias-nli", "nn")->figure.value},
                           {"rows", pairs}})
              << '\n';
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 5) {
        std::cerr << "Usage: headway-bench-tune steps|pairs MODEL THREADS COUNT\n";
        return 2;
    }
    try {
        const auto time = std::string_view(argv[1]) == "steps" ? timeSteps : timePairs;
        time(argv[2], std::stoi(argv[3]), std::stoi(argv[4]));
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
