#include "core/base/json.h"
#include "core/base/random.h"
#include "core/model/safetensors.h"
#include "core/steer/side_by_side.h"
#include "tests/core/model/model_copy.h"
#include "tests/support/checks.h"
#include "tests/support/paths.h"
#include "tests/support/references.h"
#include "tests/support/suite.h"

using namespace headway;

namespace {

using test::ModelCopy;

std::string withHeader(const std::string& header, std::size_t dataBytes) {
    const std::uint64_t length = header.size();
    return std::string(reinterpret_cast<const char*>(&length), 8) + header +
           std::string(dataBytes, '\0');
}

} // namespace

class LoadingTest : public QObject {
    Q_OBJECT
private slots:
    void unsupportedConfigsAreRefusedByName_data() {
        QTest::addColumn<QString>("patch");
        QTest::addColumn<QString>("message");
        QTest::newRow("family") << R"({"model_type": "t5"})"
                                << "\"t5\"";
        QTest::newRow("no family") << R"({"model_type": null})"
                                   << "no model_type";
        QTest::newRow("quantised") << R"({"quantization_config": {"bits": 4}})"
                                   << "quantization_config";
        QTest::newRow("rope") << R"({"rope_parameters": {"rope_type": "yarn"}})"
                              << "yarn";
        QTest::newRow("old rope") << R"({"rope_scaling": {"type": "dynamic"}})"
                                  << "dynamic";
        QTest::newRow("partial") << R"({"partial_rotary_factor": 0.5})"
                                 << "partial_rotary_factor";
        QTest::newRow("activation") << R"({"hidden_act": "mish"})"
                                    << "mish";
        QTest::newRow("groups") << R"({"num_key_value_heads": 4})"
                                << "num_key_value_heads";
        QTest::newRow("zero") << R"({"num_attention_heads": 0})"
                              << "positive whole number";
        QTest::newRow("text") << R"({"hidden_size": "24"})"
                              << "hidden_size";
        QTest::newRow("width") << R"({"hidden_size": 32})"
                               << "config.json implies";
        QTest::newRow("mlp") << R"({"intermediate_size": 41})"
                             << "config.json implies";
        QTest::newRow("more layers") << R"({"num_hidden_layers": 4})"
                                     << "lack \"layers.3.";
    }
    void unsupportedConfigsAreRefusedByName() {
        QFETCH(QString, patch);
        QFETCH(QString, message);
        const ModelCopy copy("llama");
        copy.changeConfig(parseJson(patch.toStdString(), "The patch"));
        VERIFY_REFUSED(message.toStdString(), copy.load());
    }

    void olderRotarySettingsMeanTheSame() {
        const ModelCopy copy("llama-tied");
        copy.changeConfig({{"rope_parameters", nullptr},
                           {"rope_theta", 10000},
                           {"rope_scaling", {{"type", "linear"}, {"factor", 2}}}});
        QCOMPARE(copy.load()->decoder.spec().rotaryFrequencies,
                 test::referenceModel("llama-tied")->decoder.spec().rotaryFrequencies);
    }

    void truncatedWeightsAreRefused() {
        const ModelCopy copy("gpt2");
        const std::string whole = readFile(copy / "model.safetensors");
        for (const std::size_t size :
             {std::size_t{0}, std::size_t{5}, std::size_t{100}, whole.size() - 1}) {
            copy.write("model.safetensors", whole.substr(0, size));
            VERIFY_REFUSED("is truncated", copy.load());
        }
    }

    void lfsPointerIsRecognised() {
        const ModelCopy copy("gpt2");
        copy.write("model.safetensors",
                   "version https://git-lfs.github.com/spec/v1\noid sha256:0\n");
        VERIFY_REFUSED("git lfs pull", copy.load());
    }

    void inconsistentHeadersAreRefused() {
        const test::ScratchFolder folder;
        const auto read = [&](const std::string& header) {
            readSafetensorsHeader(folder.write("a.safetensors", withHeader(header, 16)));
        };
        VERIFY_REFUSED("does not fit its shape",
                       read(R"({"a": {"dtype": "F32", "shape": [3], "data_offsets": [0, 16]}})"));
        VERIFY_REFUSED(
            "does not fit its shape",
            read(R"({"a": {"dtype": "F32", "shape": [-2, -2], "data_offsets": [0, 16]}})"));
        VERIFY_REFUSED("overlap",
                       read(R"({"a": {"dtype": "F32", "shape": [3], "data_offsets": [0, 12]},
            "b": {"dtype": "F32", "shape": [2], "data_offsets": [8, 16]}})"));
        VERIFY_REFUSED("does not describe tensors", read(R"({"a": 1})"));
        VERIFY_REFUSED("does not describe tensors", read("[]"));
    }

    void damagedHeadersLoadOrAreRefused() {
        const ModelCopy copy("llama-tied");
        const std::string whole = readFile(copy / "model.safetensors");
        Random random(0, "damage");
        int refused = 0;
        for (int trial = 0; trial < 100; ++trial) {
            std::string damaged = whole;
            damaged[random.below(2000)] = "0159\",:[]{}-x"[random.below(13)];
            copy.write("model.safetensors", damaged);
            try {
                copy.load();
            } catch (const InputError&) {
                ++refused;
            }
        }
        QVERIFY(refused > 80);
    }

    void fingerprintFollowsTheWeights() {
        const ModelCopy copy("gpt2");
        QCOMPARE(copy.load()->fingerprint, test::referenceModel("gpt2")->fingerprint);
        std::string weights = readFile(copy / "model.safetensors");
        weights[weights.size() - 2] ^= 1;
        copy.write("model.safetensors", weights);
        QVERIFY(copy.load()->fingerprint != test::referenceModel("gpt2")->fingerprint);
    }

    void stopTokensComeFromTheGenerationConfig() {
        const ModelCopy copy("gpt2");
        copy.write("generation_config.json", R"({"eos_token_id": [7, 9]})");
        QCOMPARE(copy.load()->stopTokens, TokenIds({7, 9}));
        copy.changeConfig({{"eos_token_id", {3, 4}}});
        copy.write("generation_config.json", R"({"eos_token_id": 0})");
        QCOMPARE(copy.load()->stopTokens, TokenIds({0}));
        for (const char* silent : {"{}", R"({"eos_token_id": null})", R"({"eos_token_id": []})"}) {
            copy.write("generation_config.json", silent);
            QCOMPARE(copy.load()->stopTokens, TokenIds({3, 4}));
        }
        std::filesystem::remove(copy / "generation_config.json");
        QCOMPARE(copy.load()->stopTokens, TokenIds({3, 4}));
        copy.changeConfig({{"eos_token_id", nullptr}});
        QVERIFY(copy.load()->stopTokens.empty());
    }

    void anyTokenOfTheListEndsAnAnswer() {
        const Json expected = readJsonFile(test::fixture("models/phi3.json"))["answer"];
        const auto unstopped = expected["baseline"].get<TokenIds>();
        const ModelCopy copy("phi3");
        copy.write("generation_config.json", dumpJson({{"eos_token_id", {1, unstopped[3]}}}));
        SideBySide pair(copy.load(), {expected["prompt"].get<TokenIds>()}, {12}, {});
        while (pair.running()) {
            pair.step();
        }
        QCOMPARE(pair.answers().baseline.ids(), TokenIds(unstopped.begin(), unstopped.begin() + 4));
    }

    void absentDeviceIsRefused() {
        for (const char* device : {"abacus", "meta", "cuda:99"}) {
            VERIFY_REFUSED("is not available",
                           loadModel({test::tinyModel("gpt2"), "", {.device = device}}, {}));
        }
        VERIFY_REFUSED("no device has that name. Use cpu, or cuda for an NVIDIA GPU",
                       loadModel({test::tinyModel("gpt2"), "", {.device = "gpu"}}, {}));
    }

    void headNamesParse() {
        QCOMPARE(HeadId::parse(" l14h7 ").name(), "L14H7");
        for (const char* text : {"", "L", "L1", "L1H", "L-1H2", "L1H2x", "L99999999999H1"}) {
            VERIFY_REFUSED("does not name a head", HeadId::parse(text));
        }
    }
};

HEADWAY_SUITE(LoadingTest)
#include "loading_test.moc"
