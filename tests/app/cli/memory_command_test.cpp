#include "tests/app/cli/split_jobs.h"
#include "tests/support/checks.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

using namespace headway;

class MemoryCommandTest : public QObject {
    Q_OBJECT
private slots:
    void theFigureNeedsOnlyTheConfig() {
        const test::Terminal terminal;
        const test::ScopedVariable free("HEADWAY_FREE_MEMORY", "20GB");
        terminal.m_folder.write("big/config.json", R"({"model_type": "mistral", "hidden_size": 4096,
            "intermediate_size": 14336, "num_hidden_layers": 32, "num_attention_heads": 32,
            "dtype": "bfloat16"})");
        const Json report = terminal.json({"memory", "--model", "big", "--dtype", "bfloat16"});
        // Mistral 7B has 7,241,732,096 parameters, of which 65 × 4096 are norms.
        QCOMPARE(report["weights"].get<std::int64_t>(), 2 * (7'241'732'096 - 65 * 4096));
        QVERIFY(report["needed"] > report["weights"] && report["fits"] == true);
        // A scale of two bytes goes with every 32 weights, and the table of tokens is not rounded.
        constexpr std::int64_t table = 32000 * 4096;
        QCOMPARE(report["by_dtype"]["int8"]["weights"].get<std::int64_t>(),
                 (7'241'732'096 - 65 * 4096 - table) / 32 * 34 + 2 * table);
        VERIFY_CONTAINS(terminal.run({"memory", "--model", "big"}).out, "20 GB of memory free");

        const test::ScopedVariable less("HEADWAY_FREE_MEMORY", "10GB");
        const Json byType = terminal.json({"memory", "--model", "big"})["by_dtype"];
        QVERIFY(byType["float32"]["fits"] == false && byType["int8"]["fits"] == true);
    }

    void loadingShowsTheNeedOrRefuses() {
        const test::Terminal terminal;
        const test::Arguments generate{"generate", "--model", test::tinyModel("qwen3"),
                                       "--prompt", "Why?",    "--max-tokens",
                                       "2"};
        VERIFY_CONTAINS(terminal.run(generate).errors, "Loading the model (needs ");
        const test::ScopedVariable free("HEADWAY_FREE_MEMORY", "1kB");
        const test::Outcome refused = terminal.run(generate);
        QCOMPARE(refused.status, 2);
        VERIFY_CONTAINS(refused.errors, "1.0 kB is free");
    }

    void spilledActivationsGiveTheSameResults() {
        const test::Terminal terminal;
        terminal.m_folder.write("q.jsonl", test::plantedQuestions());
        const auto job = [](const std::string& line) {
            return test::wordsOf(line + " --data q.jsonl --threads 1",
                                 {"--model", test::tinyModel("llama")});
        };
        // It leaves room for the model, but not the 400 MB that are kept for passes and fits.
        const std::string tight = " --memory-budget 400MB --session tight.headway";
        for (const std::string line : {"probe", "sweep --heads 2 --alpha 3 --documents 2"}) {
            QCOMPARE(dumpJson(terminal.json(job(line + tight))),
                     dumpJson(terminal.json(job(line + " --session ample.headway"))));
        }
        const test::ScopedVariable place("TMPDIR", (terminal.m_folder / "absent").string());
        QCOMPARE(terminal.run(job("probe")).status, 0);
        const test::Outcome failed = terminal.run(job("probe" + tight));
        QCOMPARE(failed.status, 1);
        VERIFY_CONTAINS(failed.errors, "Set TMPDIR to a folder with room");
    }

    void whatTheMachineLacksIsNamed() {
        const test::Terminal terminal;
        for (const auto& [flag, cause] :
             {std::pair{"--memory-budget=1MB", "raise the memory budget"},
              {"--memory-budget=4", "such as 24GB"},
              {"--device=cuda:99", "is not available"}}) {
            const test::Outcome outcome =
                terminal.run({"probe", "--model", test::tinyModel("llama"), flag});
            VERIFY_CONTAINS(outcome.errors, cause);
            QCOMPARE(outcome.status, 2);
        }
    }
};

HEADWAY_SUITE(MemoryCommandTest)
#include "memory_command_test.moc"
