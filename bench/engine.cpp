// Times the engine for engine.py, with the model loaded and σ measured beforehand.
// Usage: headway-bench-engine SESSION PROMPT DTYPE THREADS. Each line of input names one piece of
// work, and gets one line of JSON.

#include "bench/limits.h"
#include "core/base/json.h"
#include "core/base/names.h"
#include "core/model/model_size.h"
#include "core/steer/side_by_side.h"
#include "sessions/failure.h"
#include "sessions/generating.h"
#include "sessions/ladder.h"

#include <iostream>
#include <map>

namespace {

using namespace headway;

Json pair(Workbench& workbench, const GenerateRequest& request) {
    // Otherwise the last pair's prompt and baseline would be reused.
    workbench.takeGenerator();
    Answers answers;
    const double seconds = secondsOf([&] { answers = generate(workbench, request, {}).answers; });
    return {{"seconds", seconds}, {"ids", {answers.baseline.ids(), answers.steered.ids()}}};
}

Json ladder(Workbench& workbench, const GenerateRequest& request,
            const std::vector<double>& alphas) {
    std::vector<Answer> answers;
    Json result{
        {"seconds", secondsOf([&] { answers = generateLadder(workbench, request, alphas, {}); })}};
    for (const Answer& answer : answers) {
        result["ids"].push_back(answer.ids());
    }
    return result;
}

/// One text that fills a pass. Only the blocks' matrices count as work, though attention is timed.
Json prefill(const Decoder& decoder) {
    KvCache cache;
    std::vector<PassToken> tokens;
    for (TokenId id = 0; id < tokensPerPass; ++id) {
        const Slot slot = cache.add(tokens.empty() ? noSlot : tokens.back().slot);
        tokens.push_back({.id = id, .slot = slot, .readHidden = true});
    }
    const double seconds = secondsOf([&] { decoder.forward(cache, tokens); });
    return {{"tokens_per_second", tokensPerPass / seconds},
            {"flops", 2 * blockElements(decoder.spec()) * tokensPerPass / seconds}};
}

/// The weights that a step reads.
Json size(const ModelSpec& spec) {
    return {{"weights", blockElements(spec) + static_cast<double>(spec.vocabulary) * spec.hidden}};
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 5) {
        std::cerr << "Usage: headway-bench-engine SESSION PROMPT DTYPE THREADS\n";
        return 2;
    }
    try {
        Workbench workbench;
        workbench.open(argv[1], IfMissing::Refuse);
        const ProbeRunPtr probes = workbench.requireProbeRun();
        GenerateRequest request{.model = probes->request.model,
                                .probeRun = probes->id,
                                .prompt = argv[2],
                                .form = PromptTemplate::None};
        const Compute compute{parseName<Precision>(argv[3]), "cpu", std::stoi(argv[4])};
        request.model.compute = compute;
        prepareToGenerate(workbench, request, {});

        const std::map<std::string, std::function<Json()>> work{
            {"pair", [&] { return pair(workbench, request); }},
            {"one", [&] { return ladder(workbench, request, {0}); }},
            {"eight",
             [&] {
                 return ladder(workbench, request, {0, 10, -10, -5, 2, 5, 15, 20});
             }},
            {"prefill", [&] { return prefill(workbench.model(request.model, {})->decoder); }},
            {"size", [&] { return size(workbench.model(request.model, {})->decoder.spec()); }},
            {"product",
             [&] {
                 return Json{{"flops", productRate(compute.threads)}};
             }},
            {"read", [&] {
                 return Json{{"bytes_per_second", readingRate(compute.threads)}};
             }}};
        for (std::string line; std::getline(std::cin, line);) {
            std::cout << dumpJson(work.at(line)()) << std::endl;
        }
        return 0;
    } catch (...) {
        const Failure failure = currentFailure();
        std::cerr << failure.cause << ' ' << failure.remedy << '\n';
        return 1;
    }
}
