#include "core/export/baked_weights.h"

#include "core/base/format.h"
#include "core/base/json.h"
#include "core/export/residual_shift.h"
#include "core/export/safetensors_writer.h"
#include "core/hub/weight_files.h"

#include <algorithm>
#include <iomanip>

namespace headway {
namespace {

std::int64_t elementBytes(const StoredTensor& tensor) {
    return tensor.bytes / elementCount(tensor.shape);
}

StoredTensor rowsOf(StoredTensor tensor, std::int64_t first, std::int64_t count) {
    const std::int64_t rowBytes = tensor.bytes / tensor.shape[0];
    tensor.offset +=
        first * (tensor.strides.empty() ? rowBytes : tensor.strides[0] * elementBytes(tensor));
    tensor.shape[0] = count;
    tensor.bytes = count * rowBytes;
    return tensor;
}

/// Calls `take` with the tensor's bytes, a few megabytes at a time if they lie in order.
void readInParts(const StoredTensor& tensor, const std::function<void(std::span<char>)>& take) {
    constexpr std::int64_t partBytes = 16 << 20;
    const std::int64_t rows = tensor.shape[0];
    const std::int64_t step = tensor.strides.empty()
                                  ? std::max<std::int64_t>(1, partBytes / (tensor.bytes / rows))
                                  : rows;
    std::vector<char> buffer;
    for (std::int64_t first = 0; first < rows; first += step) {
        const StoredTensor part = rowsOf(tensor, first, std::min(step, rows - first));
        buffer.resize(part.bytes);
        part.read(buffer);
        take(buffer);
    }
}

std::string shardName(std::size_t number, std::size_t count) {
    return count == 1 ? singleWeightFile
                      : concat("model-", std::setfill('0'), std::setw(5), number, "-of-",
                               std::setw(5), count, ".safetensors");
}

} // namespace

/// The source's tensors, by the names that the decoder reads them under.
class BakedWeights::Source {
public:
    Source(const ModelSpec& itsSpec, const std::vector<Path>& files) : spec(itsSpec) {
        for (const Path& file : files) {
            for (const auto& [name, tensor] : readWeightsHeader(file)) {
                m_tensors.emplace(plainName(name, spec.names.prefix), tensor);
            }
        }
        // A state dict of transformers 5 calls every decoder's head so.
        if (has("lm_head.weight")) {
            m_tensors.emplace(spec.names.outputHead + ".weight", at("lm_head.weight"));
        }
    }

    bool has(const std::string& name) const { return m_tensors.contains(name); }
    const StoredTensor& at(const std::string& name) const {
        if (!has(name)) {
            throw InputError(concat("The model's files lack \"", name, "\"."),
                             "Save the model again with transformers, and probe that.");
        }
        return m_tensors.at(name);
    }

    const ModelSpec& spec;

private:
    std::map<std::string, StoredTensor> m_tensors;
};

BakedWeights::BakedWeights(const ModelSpec& source, const std::vector<Path>& files,
                           const ModelSpec& baked, Array biases, const Array& added)
    : m_biases(std::move(biases)) {
    std::ranges::transform(m_biases.values, added.values, m_biases.values.begin(), std::plus<>());
    const Source stored(source, files);
    const WeightNames& names = source.names;
    m_dtype = stored.at(concat(names.blocks, "0.", names.attentionOutput, ".weight")).dtype;

    addTables(stored);
    addNorm(stored, names.finalNorm);
    for (int layer = 0; layer < source.grid.layers; ++layer) {
        addBlock(stored, baked, layer);
        if (!isZero(added.row(layer))) {
            Tensor& bias = m_tensors.back();
            bias = {bias.name,
                    {.file = bias.stored.file,
                     .dtype = "F32",
                     .shape = {source.hidden},
                     .bytes = static_cast<std::int64_t>(added.row(layer).size_bytes())},
                    Content::Bias,
                    layer};
        }
    }
    for (Tensor& tensor : m_tensors) {
        if (tensor.name != names.outputHead + ".weight") {
            tensor.name.insert(0, baked.names.prefix);
        }
    }
}

void BakedWeights::addTables(const Source& source) {
    const WeightNames& names = source.spec.names;
    const std::string tokens = names.tokens + ".weight";
    const std::string head = names.outputHead + ".weight";
    // Of two tied tables a checkpoint may hold either, or both, perhaps in one storage.
    const StoredTensor& table = source.at(source.has(tokens) ? tokens : head);
    m_tensors.push_back({tokens, table});
    if (!source.spec.tiedEmbeddings ||
        (source.has(head) &&
         (source.at(head).file != table.file || source.at(head).offset != table.offset))) {
        m_tensors.push_back({head, source.at(head)});
    }
    if (!names.positions.empty()) {
        m_tensors.push_back({names.positions + ".weight", source.at(names.positions + ".weight")});
    }
}

void BakedWeights::addNorm(const Source& source, const std::string& name) {
    m_tensors.push_back({name + ".weight", source.at(name + ".weight")});
    if (source.spec.norm == NormKind::Layer) {
        m_tensors.push_back({name + ".bias", source.at(name + ".bias")});
    }
}

void BakedWeights::addLinear(const Source& source, const std::string& stem,
                             const std::vector<std::string>& from,
                             const std::vector<std::string>& to, const Shape& rows, bool hadBias,
                             bool hasBias) {
    std::int64_t first = 0;
    for (std::size_t i = 0; i < to.size(); ++i) {
        const auto part = [&](const char* suffix) {
            return from.size() == to.size()
                       ? source.at(concat(stem, from[i], suffix))
                       : rowsOf(source.at(concat(stem, from.front(), suffix)), first, rows[i]);
        };
        const StoredTensor weight = part(".weight");
        m_tensors.push_back({concat(stem, to[i], ".weight"), weight});
        const std::int64_t outputs = weight.shape[source.spec.names.transposed ? 1 : 0];
        // A stored bias that the source's configuration does not use must stay unused.
        if (hadBias) {
            m_tensors.push_back({concat(stem, to[i], ".bias"), part(".bias")});
        } else if (hasBias) {
            m_tensors.push_back({concat(stem, to[i], ".bias"),
                                 {.file = weight.file,
                                  .dtype = weight.dtype,
                                  .shape = {outputs},
                                  .bytes = outputs * elementBytes(weight)},
                                 Content::Zeros});
        }
        first += outputs;
    }
}

/// The attention's output bias comes last.
void BakedWeights::addBlock(const Source& source, const ModelSpec& baked, int layer) {
    const ModelSpec& spec = source.spec;
    const WeightNames& from = spec.names;
    const std::string stem = concat(from.blocks, layer, ".");
    for (const std::string& norm : {from.attentionNorm, from.mlpNorm, from.queryNorm, from.keyNorm,
                                    from.attentionOutputNorm, from.mlpOutputNorm}) {
        if (!norm.empty()) {
            addNorm(source, stem + norm);
        }
    }
    const WeightNames& to = baked.names;
    const std::int64_t keys = spec.keyValueHeads * spec.grid.width;
    addLinear(source, stem, from.mlpInput, to.mlpInput, {spec.mlpWidth, spec.mlpWidth},
              spec.mlpBias, baked.mlpBias);
    addLinear(source, stem, {from.mlpOutput}, {to.mlpOutput}, {}, spec.mlpBias, baked.mlpBias);
    addLinear(source, stem, from.queryKeyValue, to.queryKeyValue,
              {spec.grid.heads * spec.grid.width, keys, keys}, spec.attentionBias, true);
    addLinear(source, stem, {from.attentionOutput}, {to.attentionOutput}, {}, hasOutputBias(spec),
              true);
}

std::int64_t BakedWeights::bytes() const {
    std::int64_t total = 0;
    for (const Tensor& tensor : m_tensors) {
        total += tensor.stored.bytes;
    }
    return total;
}

void BakedWeights::write(const Path& folder, const Progress& progress) const {
    ProgressStep step{"Writing the model", 0, bytes(), true};
    const auto writeTensor = [&](const Tensor& tensor, std::ostream& out) {
        const auto put = [&](std::span<const char> part) {
            progress.step(step);
            out.write(part.data(), std::ssize(part));
            step.done += std::ssize(part);
        };
        if (tensor.content == Content::Stored) {
            readInParts(tensor.stored, put);
        } else if (tensor.content == Content::Zeros) {
            put(std::string(tensor.stored.bytes, '\0'));
        } else {
            const std::span<const float> bias = m_biases.row(tensor.layer);
            put({reinterpret_cast<const char*>(bias.data()), bias.size_bytes()});
        }
    };

    std::map<Path, std::vector<const Tensor*>> shards;
    for (const Tensor& tensor : m_tensors) {
        shards[tensor.stored.file].push_back(&tensor);
    }
    Json index{{"metadata", {{"total_size", step.total}}}};
    std::size_t number = 0;
    for (const auto& [sourceFile, tensors] : shards) {
        const std::string name = shardName(++number, shards.size());
        SafetensorsWriter writer;
        writer.describe("format", "pt");
        for (const Tensor* tensor : tensors) {
            const StoredTensor& stored = tensor->stored;
            writer.addStreamed(tensor->name, stored.dtype, stored.shape, elementBytes(stored),
                               [&, tensor](std::ostream& out) { writeTensor(*tensor, out); });
            index["weight_map"][tensor->name] = name;
        }
        writer.write(folder / name);
    }
    if (shards.size() > 1) {
        writeFile(folder / weightIndexFile, dumpJson(index, 2) + "\n");
    }
}

} // namespace headway
