#include "core/debias/training_folder.h"
#include "core/model/capture.h"
#include "core/model/encoder_model.h"
#include "core/model/language_model.h"
#include "core/model/memory_need.h"
#include "core/model/stored_tensor.h"
#include "core/steer/vector_file.h"
#include "tests/fuzz/targets.h"

#include <cstring>

namespace headway::fuzz {
namespace {

void readTensors(const Path& file) {
    for (const auto& [name, tensor] : readWeightsHeader(file)) {
        if (elementCount(tensor.shape) < 0 || tensor.bytes < 0) {
            throw std::logic_error(name + " has a negative size.");
        }
        std::vector<char> bytes(tensor.bytes);
        tensor.read(bytes);
    }
}

/// The header is a part of its own, so that it can change its length and still be parsed.
std::vector<Input> safetensorsSeeds(const Places& places) {
    std::vector<Input> seeds{
        {{"header", R"({"__metadata__":{"model":"tiny","model_fingerprint":"0a"},)"
                    R"("shift":{"dtype":"F16","shape":[2,1,3],"data_offsets":[0,12]}})"},
         {"data", std::string(12, '\0')}},
        {{"header", R"({"none":{"dtype":"F32","shape":[2,3,0],"data_offsets":[0,0]}})"}}};
    for (const char* name : {"tensors", "old-bert"}) {
        const std::string whole =
            readFile(places.fixtures / "checkpoints" / (std::string(name) + ".safetensors"));
        std::uint64_t length = 0;
        std::memcpy(&length, whole.data(), sizeof length);
        seeds.push_back({{"whole", whole}});
        seeds.push_back({{"header", whole.substr(sizeof length, length)},
                         {"data", whole.substr(sizeof length + length)}});
    }
    return seeds;
}

bool readSafetensors(const Input& input, const Places& places) {
    std::string bytes;
    for (const Part& part : input) {
        if (const std::uint64_t length = part.content.size(); part.name == "header") {
            bytes.append(reinterpret_cast<const char*>(&length), sizeof length);
        }
        bytes += part.content;
    }
    const Path file = written({{"model.safetensors", bytes}}, places) / "model.safetensors";
    attempt([&] { readVectorFile(file); });
    return attempt([&] { readTensors(file); });
}

/// Gives a checkpoint's whole content as its note, which is the list of its steps.
class NoteReader : public Trainer {
public:
    double update(double /*learningRate*/) override { return 0; }
    void save(const Path& /*file*/, const std::string& /*note*/) const override {}
    std::string restore(const Path& file) override { return readFile(file); }
    void writeWeights(const Path& /*file*/, const Progress& /*progress*/) const override {}
};

const Json& trainingRecord(const Places& places) {
    static const Json record = readJsonFile(places.fixtures / "trainings/format1/training.json");
    return record;
}

std::vector<Input> checkpointSeeds(const Places& places) {
    std::vector<Input> seeds;
    for (const char* name : {"zipped.bin", "unzipped.bin", "protocol4.bin"}) {
        seeds.push_back(filesAt(places.fixtures / "checkpoints" / name));
    }
    for (const char* name :
         {"models/gpt2", "models/llama", "models/mistral", "models/qwen2", "models/qwen3",
          "models/gemma2", "models/phi3", "models/gpt_neox", "encoders/roberta"}) {
        seeds.push_back(filesAt(places.fixtures / name / "config.json"));
    }
    for (const char* name : {"models/llama-1", "models/gpt2-bin", "models/gemma2", "models/phi3",
                             "encoders/distilbert"}) {
        seeds.push_back(filesAt(places.fixtures / name));
    }
    const std::string steps =
        "[[2.5, 1.5, null, 0.25, 3.0, 0.001], [2, 1, 1, null, 3, 0.001, 0.5]]";
    Json record = trainingRecord(places);
    record["steps"] = parseJson(steps, "The steps");
    seeds.push_back({{"training.json", dumpJson(record)},
                     {"checkpoint.safetensors", steps},
                     {"model.safetensors", ""}});
    return seeds;
}

void readTraining(const Path& folder, const Places& places) {
    const TrainingFolder training(folder, trainingRecord(places).at("training"));
    NoteReader trainer;
    training.finishedSteps();
    training.findings();
    training.resume(trainer);
}

void loadAndRun(const Path& folder) {
    ModelChoice choice{folder.string()};
    choice.compute.threads = 1;
    const std::string text = "the cat sat";
    if (isEncoder(choice, {})) {
        const EncoderModelPtr model = loadEncoder(choice, {});
        const TokenIds ids = model->encode(text, "The text");
        model->encoder.forward({&ids, 1}, {.heads = true});
    } else {
        const auto model = loadModel(choice, {});
        captureText(model->decoder, model->encode(text, "The text"), nullptr, 0, {});
    }
}

bool readCheckpoint(const Input& input, const Places& places) {
    const Path folder = written(input, places);
    const std::string& first = input.front().name;
    return attempt([&] {
        if (first == "training.json") {
            readTraining(folder, places);
        } else if (input.size() > 1) {
            loadAndRun(folder);
        } else if (first == "config.json") {
            if (readSpec(folder / first, "The model").grid.count() < 1) {
                throw std::logic_error("The count of heads has overflowed.");
            }
            memoryNeed(folder / first, "The model", Precision::Float32);
        } else {
            readTensors(folder / Path(first).filename());
        }
    });
}

} // namespace

const Target safetensorsTarget{"safetensors", safetensorsSeeds, readSafetensors};
const Target checkpointTarget{"checkpoint", checkpointSeeds, readCheckpoint};

} // namespace headway::fuzz
