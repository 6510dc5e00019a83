#include "core/model/encoder_model.h"
#include "tests/core/hub/fake_hub.h"
#include "tests/core/model/model_copy.h"
#include "tests/support/checks.h"
#include "tests/support/suite.h"

using namespace headway;
namespace fs = std::filesystem;

class OtherFormatsTest : public QObject {
    Q_OBJECT
private slots:
    void configsAreRefusedByName_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("patch");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* name, const char* patch, const char* message) {
            QTest::addRow("%s: %s", name, message) << name << patch << message;
        };
        row("mistral", R"({"quantization_config": {"quant_method": "gptq", "bits": 4}})", "GPTQ");
        row("qwen2", R"({"quantization_config": {"quant_method": "awq"}})", "AWQ");
        row("qwen3", R"({"quantization_config": {"quant_method": "fp8"}})", "FP8");
        row("phi3", R"({"quantization_config": {"quant_method": "bitsandbytes"}})", "bitsandbytes");
        row("llama-1", R"({"quantization_config": {"load_in_8bit": true}})", "bitsandbytes");
        row("mistral", R"({"model_type": "mixtral", "num_local_experts": 8})",
            "mixture-of-experts architecture \"mixtral\"");
        row("qwen3", R"({"model_type": "qwen3_moe", "num_experts": 128})", "mixture-of-experts");
        row("qwen2", R"({"rope_scaling": {"type": "yarn", "factor": 4}})", "rope_type \"yarn\"");
        row("qwen2", R"({"layer_types": ["full_attention"]})", "a list of 3 texts");
        row("gemma2", R"({"layer_types": ["full_attention", "mamba", "mamba"]})", "\"mamba\"");
        row("gemma2", R"({"use_bidirectional_attention": true})", "use_bidirectional_attention");
        row("gemma2", R"({"attn_logit_softcapping": 0})", "attn_logit_softcapping");
        row("phi3", R"({"rope_parameters": {"short_factor": [1, 1]}})", "a list of 3 numbers");
        row("mistral", R"({"sliding_window": 0})", "sliding_window");
        row("gpt_neox", R"({"rope_parameters": null, "rotary_pct": 1.5})", "rotary_pct");
    }
    void configsAreRefusedByName() {
        QFETCH(QString, name);
        QFETCH(QString, patch);
        QFETCH(QString, message);
        const test::ModelCopy copy(name.toStdString());
        copy.changeConfig(parseJson(patch.toStdString(), "The patch"));
        VERIFY_REFUSED(message.toStdString(), copy.load());
    }

    void optionsThatMergingLeavesBehindAreNoExperts() {
        const test::ModelCopy copy("mistral");
        copy.changeConfig({{"num_local_experts", 8}, {"quantization_config", Json::object()}});
        QCOMPARE(copy.load()->decoder.weightsFingerprint(),
                 test::referenceModel("mistral")->decoder.weightsFingerprint());
    }

    void tensorsTellWhatTheConfigKeepsQuiet() {
        const std::string stem = "model.layers.0.mlp.";
        for (const auto& [name, message] :
             {std::pair("up_proj.qweight", "GPTQ or AWQ"), std::pair("up_proj.SCB", "bitsandbytes"),
              std::pair("experts.0.up_proj.weight", "mixture of experts"),
              std::pair("up_proj.lora_A.default.weight", "LoRA")}) {
            const test::ModelCopy copy("mistral");
            copy.renameTensor(stem + "up_proj.weight", stem + name);
            VERIFY_REFUSED(message, copy.load());
        }
        const test::ModelCopy copy("mistral");
        copy.changeHeader(
            [&](Json& header) { header[stem + "up_proj.weight"]["dtype"] = "F8_E4M3"; });
        VERIFY_REFUSED("quantised to FP8", copy.load());
    }

    void foldersOfOtherFilesAreNamed() {
        for (const auto& [file, message] :
             {std::pair("tiny.Q4_K_M.gguf", "GGUF"), std::pair("adapter_config.json", "LoRA"),
              std::pair("quantize_config.json", "GPTQ"), std::pair("consolidated.00.pth", "Meta's"),
              std::pair("model-00001-of-00002.safetensors", "not the index")}) {
            const test::ModelCopy copy("mistral");
            fs::remove(copy / "model.safetensors");
            copy.write(file, "{}");
            VERIFY_REFUSED(message, copy.load());
            fs::remove(copy / "config.json");
            VERIFY_REFUSED(message, copy.load());
            VERIFY_REFUSED(message, loadEncoder({copy.path().string()}, {}));
        }
        const test::ScratchFolder folder;
        VERIFY_REFUSED("GGUF", loadModel({folder.write("a.GGUF", "GGUF").string()}, {}));
        VERIFY_REFUSED("LoRA",
                       loadModel({folder.write("adapter_model.safetensors", "").string()}, {}));
    }

    void wholeWeightsLoadBesideOtherFiles() {
        const test::ModelCopy copy("mistral");
        copy.write("tiny.gguf", "GGUF");
        copy.write("adapter_config.json", "{}");
        std::string warnings;
        const auto model = loadModel({copy.path().string()},
                                     {{}, [&](const std::string& text) { warnings += text; }});
        QCOMPARE(model->fingerprint, test::referenceModel("mistral")->fingerprint);
        QVERIFY2(warnings.find("is not applied") != std::string::npos, warnings.c_str());
    }

    void anAdapterOnTheHubIsNamed() {
        test::FakeHub hub;
        hub.files = {{"adapter_config.json", "{}"}};
        VERIFY_REFUSED("LoRA", loadModel({"lab/tiny"}, {}));
        hub.isMirror = true;
        VERIFY_REFUSED("LoRA", loadModel({"lab/tiny"}, {}));
    }

    void aMissingShardIsNamed() {
        for (const auto& [name, shard] :
             {std::pair("llama", "model-00002-of-00003.safetensors"),
              std::pair("llama-1", "pytorch_model-00002-of-00002.bin")}) {
            const test::ModelCopy copy(name);
            fs::remove(copy / shard);
            VERIFY_REFUSED(std::string("lacks ") + shard, copy.load());
        }
    }

    void everyFileMayBeAnLfsPointer() {
        for (const std::string file :
             {"config.json", "tokenizer.json", "generation_config.json",
              "pytorch_model.bin.index.json", "pytorch_model-00002-of-00002.bin"}) {
            const test::ModelCopy copy("llama-1");
            copy.write(file, "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n");
            VERIFY_REFUSED(file + " is a Git LFS pointer", copy.load());
        }
    }
};

HEADWAY_SUITE(OtherFormatsTest)
#include "other_formats_test.moc"
