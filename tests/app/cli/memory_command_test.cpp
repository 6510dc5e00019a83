#include "tests/app/cli/terminal.h"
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
};

HEADWAY_SUITE(MemoryCommandTest)
#include "memory_command_test.moc"
