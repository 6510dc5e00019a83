// Times a side-by-side pair for compare.py, with the model loaded and σ measured beforehand.
// Usage: headway-bench-pair SESSION PROMPT THREADS. Each line of input runs one pair.

#include "core/base/json.h"
#include "core/steer/side_by_side.h"
#include "sessions/failure.h"
#include "sessions/generating.h"

#include <chrono>
#include <iostream>

int main(int argc, char** argv) {
    using namespace headway;
    if (argc != 4) {
        std::cerr << "Usage: headway-bench-pair SESSION PROMPT THREADS\n";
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
        request.model.compute.threads = std::stoi(argv[3]);
        prepareToGenerate(workbench, request, {});

        for (std::string line; std::getline(std::cin, line);) {
            // Otherwise the last pair's prompt and baseline would be reused.
            workbench.takeGenerator();
            const auto start = std::chrono::steady_clock::now();
            const Answers answers = generate(workbench, request, {}).answers;
            const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
            std::cout << dumpJson({{"seconds", seconds.count()},
                                   {"ids", {answers.baseline.ids(), answers.steered.ids()}}})
                      << std::endl;
        }
        return 0;
    } catch (...) {
        const Failure failure = currentFailure();
        std::cerr << failure.cause << ' ' << failure.remedy << '\n';
        return 1;
    }
}
