#include "core/model/trained_encoder_torch.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/export/safetensors_writer.h"

#include <algorithm>

namespace headway {
namespace {

constexpr const char* noteName = "note";

/// What autograd keeps of one token, roughly.
std::int64_t bytesPerToken(const ModelSpec& spec) {
    constexpr std::int64_t keptStates = 12;
    return std::int64_t{sizeof(float)} * spec.grid.layers *
           (keptStates * spec.hidden + 2 * std::int64_t{spec.mlpWidth});
}

std::int64_t tokensInAPass(const ModelSpec& spec, int asked) {
    constexpr std::int64_t defaultBytes = 2'000'000'000;
    return asked > 0 ? asked : std::max<std::int64_t>(1, defaultBytes / bytesPerToken(spec));
}

Encoder::Weights readTrainable(const EncoderModel& base, const Progress& progress) {
    Checkpoint checkpoint = reopenCheckpoint(base, progress);
    Encoder::Weights weights(base.spec(), checkpoint,
                             placementFor(base.choice.compute).forTraining(), true, progress);
    if (checkpoint.fingerprint() != base.encoder.weightsFingerprint()) {
        throw InputError(
            concat("The weights of ", base.choice.name, " changed after they were loaded."),
            "Start the training again.");
    }
    return weights;
}

std::vector<at::Tensor> joined(std::vector<at::Tensor> first, const std::vector<at::Tensor>& rest) {
    first.insert(first.end(), rest.begin(), rest.end());
    return first;
}

void writeTensors(SafetensorsWriter& writer, std::map<std::string, at::Tensor> tensors,
                  const Path& file) {
    for (auto& [name, tensor] : tensors) {
        tensor = tensor.to(at::kCPU, at::kFloat).contiguous();
        writer.add(name, tensor.sizes().vec(), tensor.const_data_ptr<float>());
    }
    writer.write(file);
}

} // namespace

TrainedEncoder::TrainedEncoder(const EncoderModel& base, const std::vector<at::Tensor>& others,
                               bool frozen, int passTokens, const Progress& progress)
    : m_base(base), m_heap(bytesNeeded(base.spec(), passTokens) * 9 / 8),
      m_passTokens(tokensInAPass(base.spec(), passTokens)),
      m_own(frozen ? std::nullopt : std::optional(readTrainable(base, progress))),
      m_optimiser(joined(weights().parameters.tensors, others)) {}

std::int64_t TrainedEncoder::weightBytes(const ModelSpec& spec) {
    const std::int64_t block = 4 * std::int64_t{spec.hidden} + 2 * std::int64_t{spec.mlpWidth};
    const std::int64_t tables = std::int64_t{spec.vocabulary} * (spec.tiedEmbeddings ? 1 : 2);
    return std::int64_t{sizeof(float)} * spec.hidden *
           (spec.grid.layers * block + tables + spec.context + 4 * std::int64_t{spec.hidden});
}

std::int64_t TrainedEncoder::bytesNeeded(const ModelSpec& spec, int passTokens) {
    return 4 * weightBytes(spec) + tokensInAPass(spec, passTokens) * bytesPerToken(spec);
}

at::Tensor TrainedEncoder::run(EncoderPass pass, const std::function<void()>& pause) const {
    const auto betweenLayers = [this, pause] {
        m_heap.stayWithinBudget();
        pause();
    };
    pass.onLayer = [&](int /*layer*/, const at::Tensor& /*heads*/, const at::Tensor& x) {
        betweenLayers();
        // Other devices go backward on threads of their own.
        if (x.requires_grad() && x.is_cpu()) {
            x.register_hook([betweenLayers](const at::Tensor& /*gradient*/) { betweenLayers(); });
        }
    };
    return weights().run(spec(), pass);
}

std::map<std::string, Array> TrainedEncoder::gradients() const {
    std::map<std::string, Array> named;
    for (const auto& [name, view] : weights().parameters.stored) {
        named[name] = Array::zeros(view.sizes().vec());
        for (const at::Tensor& whole : weights().parameters.tensors) {
            if (whole.is_alias_of(view) && whole.grad().defined()) {
                named[name] = toArray(whole.grad().contiguous().as_strided(
                    view.sizes(), view.strides(), view.storage_offset()));
            }
        }
    }
    return named;
}

void TrainedEncoder::save(const Path& file, const std::string& note) const {
    // As a tensor, since the header's size is limited.
    const std::vector<std::int64_t> bytes(note.begin(), note.end());
    SafetensorsWriter writer;
    writer.add(noteName, bytes);
    writeTensors(writer, m_optimiser.state(), file);
}

std::string TrainedEncoder::restore(const Path& file) {
    const auto header = readSafetensorsHeader(file);
    if (!header.contains(noteName) || header.at(noteName).dtype != "I64") {
        throw InputError(file.string() + " is not a checkpoint of Headway's.",
                         "Remove it, or train into another folder.");
    }
    Checkpoint checkpoint({file}, "");
    for (const auto& [name, tensor] : m_optimiser.state()) {
        tensor.copy_(checkpoint.read(name, tensor.sizes().vec()));
    }
    const StoredTensor& stored = header.at(noteName);
    std::vector<std::int64_t> bytes(elementCount(stored.shape));
    stored.read({reinterpret_cast<char*>(bytes.data()), std::span(bytes).size_bytes()});
    return {bytes.begin(), bytes.end()};
}

EncoderModelPtr TrainedEncoder::model(const Progress& progress) const {
    Checkpoint checkpoint = reopenCheckpoint(m_base, progress);
    checkpoint.adjust([&](const std::string& name, const at::Tensor& stored) {
        const auto& trained = weights().parameters.stored;
        return trained.contains(name) ? trained.at(name).clone() : stored;
    });
    Compute compute = m_base.choice.compute;
    compute.precision = Precision::Float32;
    return withWeights(m_base, checkpoint, compute, true, progress);
}

at::Tensor TrainedEncoder::current(Checkpoint& checkpoint, const std::string& name) const {
    const auto& trained = weights().parameters.stored;
    return trained.contains(name) ? trained.at(name) : checkpoint.read(name);
}

void TrainedEncoder::writeWeights(const Path& file, const Progress& progress) const {
    Checkpoint checkpoint = reopenCheckpoint(m_base, progress);
    const std::string headWeight = spec().encoder->headDense + ".weight";
    std::map<std::string, at::Tensor> tensors;
    for (const auto& [name, written] : checkpoint.namesToWrite()) {
        const at::Tensor tensor = current(checkpoint, name);
        tensors[written] = name == headWeight ? projectOut(tensor, weights().removed) : tensor;
    }
    writeModelWeights(std::move(tensors), file);
}

void writeModelWeights(std::map<std::string, at::Tensor> tensors, const Path& file) {
    SafetensorsWriter writer;
    writer.describe("format", "pt");
    writeTensors(writer, std::move(tensors), file);
}

} // namespace headway
