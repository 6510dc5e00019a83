#include "core/base/format.h"
#include "core/base/memory.h"
#include "core/base/memory_limits.h"
#include "core/model/encoder_model.h"
#include "core/model/memory_need.h"
#include "core/model/panel_product.h"
#include "core/model/stored_tensor.h"
#include "tests/core/hub/fake_hub.h"
#include "tests/core/model/model_copy.h"
#include "tests/support/checks.h"
#include "tests/support/suite.h"

using namespace headway;

namespace {

constexpr const char* sevenBillion = R"({"model_type": "llama", "hidden_size": 4096,
    "intermediate_size": 11008, "num_hidden_layers": 32, "num_attention_heads": 32,
    "vocab_size": 32000, "torch_dtype": "float16"})";

std::int64_t needOf(const std::string& name, Precision precision = Precision::Float32) {
    return memoryNeedOnDisk(name, precision).value().total;
}

} // namespace

class MemoryNeedTest : public QObject {
    Q_OBJECT
private slots:
    // In bfloat16 every matrix of these takes what it does in the file.
    void weightsAreThoseOfTheFile() {
        for (const char* name : {"mistral", "qwen3", "phi3", "gpt_neox"}) {
            std::int64_t matrices = 0;
            const Path folder = test::tinyModel(name);
            for (const auto& entry : readWeightsHeader(folder / "model.safetensors")) {
                matrices += entry.second.shape.size() == 2 ? entry.second.bytes : 0;
            }
            QCOMPARE(memoryNeed(folder / "config.json", name, Precision::BFloat16).weights,
                     matrices);
        }
    }

    void whatWillNotFitIsRefusedBeforeItsDownload() {
        test::FakeHub hub;
        hub.files["config.json"] = sevenBillion;
        hub.files["tokenizer.json"] = readFile(test::fixture("models/llama/tokenizer.json"));
        hub.set(freeMemoryVariable, "16GB");
        const auto refusal = [] {
            return test::messageOf<InputError>([] { loadModel({"lab/tiny"}, {}); });
        };
        const test::ScopedVariable widened("HEADWAY_ONEDNN", "1");
        VERIFY_CONTAINS(refusal(), "needs about 28 GB of memory in float32, and 16 GB is free");
        VERIFY_CONTAINS(refusal(), "bfloat16), which needs about 15 GB");
        VERIFY_CONTAINS(refusal(), freeMemoryVariable);
        hub.set(freeMemoryVariable, "10GB");
        VERIFY_CONTAINS(refusal(), hasAvx2() ? "--dtype int8" : "Choose a smaller model");
        hub.set(freeMemoryVariable, "7GB");
        VERIFY_CONTAINS(refusal(), "Choose a smaller model");
        QCOMPARE(hub.store.takeRequests().size(), 0U);
        QCOMPARE(byteSize(needOf("lab/tiny")), "28 GB");
        const test::ScopedVariable packed("HEADWAY_ONEDNN", "");
        QCOMPARE(byteSize(needOf("lab/tiny")), hasAvx2() ? "15 GB" : "28 GB");
    }

    void decodersAndEncodersShowTheirNeedAndKeepToIt() {
        for (const std::string name : {"gemma2", "bert"}) {
            const std::string folder = test::tinyModel(name);
            std::string stage;
            const auto load = [&] {
                const Progress progress{[&](const ProgressStep& step) { stage = step.stage; }};
                if (name == "bert") {
                    loadEncoder({folder}, progress);
                } else {
                    loadModel({folder}, progress);
                }
            };
            const auto kilobytes = needOf(folder) / 1000;
            const test::ScopedVariable tight(freeMemoryVariable, concat(kilobytes - 1, "kB"));
            VERIFY_REFUSED("needs about " + byteSize(needOf(folder)), load());
            const test::ScopedVariable enough(freeMemoryVariable, concat(kilobytes + 1, "kB"));
            load();
            QCOMPARE(stage,
                     concat("Loading the model (needs ", byteSize(needOf(folder)), " of memory)"));
        }
    }

    void absurdSizesDoNotOverflow() {
        const test::ModelCopy copy("mistral");
        copy.changeConfig({{"hidden_size", 1 << 24},
                           {"num_attention_heads", 16'384},
                           {"num_hidden_layers", 16'384}});
        VERIFY_REFUSED("TB of memory", copy.load());
    }

    void namesWithNoFigureGiveNone() {
        const test::FakeHub hub;
        for (const std::string& name :
             {std::string("lab/tiny"), std::string(), hub.scratch.path().string(),
              hub.scratch.write("a.gguf", "").string()}) {
            QVERIFY(!memoryNeedOnDisk(name, Precision::Float32));
        }
    }

    void theVariableTakesSizesAsPeopleWriteThem() {
        const auto taken = [](const char* text) {
            const test::ScopedVariable given(freeMemoryVariable, text);
            return availableMemory();
        };
        QCOMPARE(taken("24GB"), 24'000'000'000);
        QCOMPARE(taken(" 1.5 g "), 1'500'000'000);
        QCOMPARE(taken("512MiB"), 512 << 20);
        for (const char* text : {"24", "GB", "-1GB", "24 GBs", "1,5GB", "nanGB"}) {
            VERIFY_REFUSED("is not a size", taken(text));
        }
    }

    void theTightestLimitCounts() {
        const test::ScratchFolder root;
        root.write("proc/meminfo", "MemTotal: 9000 kB\nMemFree: 1 kB\nMemAvailable: 8000 kB\n");
        root.write("proc/self/limits", "Max address space  unlimited  unlimited  bytes\n");
        root.write("proc/self/cgroup", "4:memory:/slurm/job\n0::/job/step\n");
        root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
        QCOMPARE(memoryLeftUnder(root.path()), 8000 * 1024);

        root.write("sys/fs/cgroup/memory.max", "7000000\n");
        QCOMPARE(memoryLeftUnder(root.path()), 7'000'000);
        root.write("sys/fs/cgroup/job/memory.max", "6000000\n");
        root.write("sys/fs/cgroup/job/memory.stat", "anon 500000\nfile 3000000\nshmem 100\n");
        QCOMPARE(memoryLeftUnder(root.path()), 5'499'900);
        root.write("sys/fs/cgroup/memory/slurm/memory.limit_in_bytes", "4000000\n");
        root.write("sys/fs/cgroup/memory/slurm/memory.stat", "rss 1\ntotal_rss 1000\n");
        QCOMPARE(memoryLeftUnder(root.path()), 3'999'000);

        root.write("proc/self/limits", "Max address space  3000000  unlimited  bytes\n");
        root.write("proc/self/status", "VmPeak: 2000 kB\nVmSize: 1000 kB\n");
        QCOMPARE(memoryLeftUnder(root.path()), 3'000'000 - 1000 * 1024);
    }
};

HEADWAY_SUITE(MemoryNeedTest)
#include "memory_need_test.moc"
