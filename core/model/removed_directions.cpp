#include "core/model/removed_directions.h"

#include "core/model/trained_encoder_torch.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/linalg_qr.h>

#include <set>

namespace headway {
namespace {

/// Gram-Schmidt, so rows that are orthonormal already stay as they are.
at::Tensor orthonormalised(const at::Tensor& rows) {
    const auto [q, r] = at::linalg_qr(rows.to(at::kDouble).t());
    return q.copysign(q.mul(r.diagonal())).t().to(at::kFloat);
}

} // namespace

int removedDirectionCount(const EncoderModel& model) {
    const at::Tensor& removed = model.encoder.weights().removed;
    return removed.defined() ? static_cast<int>(removed.size(0)) : 0;
}

void writeWithoutDirections(const EncoderModel& base, const Array& directions, const Path& file,
                            const Progress& progress) {
    const at::Tensor& earlier = base.encoder.weights().removed;
    const at::Tensor removed = orthonormalised(
        earlier.defined() ? at::cat({earlier.cpu(), viewOf(directions)}) : viewOf(directions));
    const EncoderSpec& spec = *base.spec().encoder;
    const std::set<std::string> readers{spec.headDense + ".weight", "pooler.dense.weight",
                                        spec.classifier.dense + ".weight"};

    Checkpoint checkpoint = reopenCheckpoint(base, progress);
    std::map<std::string, at::Tensor> tensors{{removedDirectionsName, removed}};
    for (const auto& [name, written] : checkpoint.namesToWrite()) {
        progress.step(
            {"Writing the model", std::ssize(tensors) - 1, std::ssize(checkpoint.namesToWrite())});
        if (name != removedDirectionsName) {
            const at::Tensor stored = checkpoint.read(name).to(at::kFloat);
            tensors[written] = readers.contains(name) ? projectOut(stored, removed) : stored;
        }
    }
    writeModelWeights(std::move(tensors), file);
}

} // namespace headway
