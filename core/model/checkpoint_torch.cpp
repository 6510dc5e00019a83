#include "core/model/checkpoint_torch.h"

#include "core/base/error.h"
#include "core/base/fingerprint.h"
#include "core/base/format.h"

#include <ATen/ops/empty.h>

#include <algorithm>
#include <array>

namespace headway {
namespace {

const std::map<std::string, at::ScalarType> types{
    {"F32", at::kFloat}, {"F16", at::kHalf}, {"BF16", at::kBFloat16}};

/// Names the cause of a tensor that is not as expected, where config.json has kept quiet about it.
void refuseOtherLayouts(const std::map<std::string, StoredTensor>& tensors, const Path& folder) {
    constexpr std::array marks{
        std::pair(".experts.", "are a mixture of experts"),
        std::pair(".qweight", "are quantised with GPTQ or AWQ"),
        std::pair(".SCB", "are quantised with bitsandbytes"),
        std::pair(".absmax", "are quantised with bitsandbytes"),
        std::pair(".lora_A", "hold a LoRA adapter that has not been merged"),
        std::pair(" F8_", "are quantised to FP8"),
    };
    for (const auto& [mark, kind] : marks) {
        for (const auto& [name, tensor] : tensors) {
            if ((name + " " + tensor.dtype).find(mark) != std::string::npos) {
                throw InputError(concat("The weights in ", folder.string(), " ", kind, " (\"", name,
                                        "\"), which Headway does not load."),
                                 "Use a whole, dense model in F32, F16 or BF16.");
            }
        }
    }
}

} // namespace

Checkpoint::Checkpoint(const std::vector<Path>& files, const std::string& prefix) {
    for (const Path& file : files) {
        m_folder = file.parent_path();
        for (const auto& [name, tensor] : readWeightsHeader(file)) {
            m_tensors.emplace(plainName(name, prefix), tensor);
            if (types.contains(tensor.dtype)) {
                m_namesToWrite.emplace(plainName(name, prefix), plainName(name, ""));
            }
        }
    }
}

at::Tensor Checkpoint::read(const std::string& name, const Shape& shape) {
    const std::string remedy = "Check that config.json and the weights belong to one model.";
    if (!has(name) || !types.contains(m_tensors.at(name).dtype)) {
        refuseOtherLayouts(m_tensors, m_folder);
    }
    if (!has(name)) {
        throw InputError(concat("The weights in ", m_folder.string(), " lack \"", name, "\"."),
                         remedy);
    }
    const StoredTensor& stored = m_tensors.at(name);
    if (!types.contains(stored.dtype)) {
        throw InputError(
            concat("\"", name, "\" in ", stored.file.string(), " is stored as ", stored.dtype, "."),
            "Use a checkpoint in F32, F16 or BF16, not a quantised one.");
    }
    const auto fits = [](std::int64_t wanted, std::int64_t got) {
        return wanted == -1 || wanted == got;
    };
    if (!std::equal(shape.begin(), shape.end(), stored.shape.begin(), stored.shape.end(), fits)) {
        throw InputError(concat("\"", name, "\" in ", stored.file.string(), " has the shape ",
                                at::IntArrayRef(stored.shape), ", but config.json implies ",
                                at::IntArrayRef(shape), "."),
                         remedy);
    }
    at::Tensor tensor = at::empty(stored.shape, types.at(stored.dtype));
    stored.read({static_cast<char*>(tensor.data_ptr()), tensor.nbytes()});
    if (m_adjustment) {
        tensor = m_adjustment(name, tensor).to(at::kCPU, at::kFloat).contiguous();
    }
    m_digests[name] = Fingerprint()
                          .add(m_adjustment ? "F32" : stored.dtype)
                          .add({static_cast<const char*>(tensor.const_data_ptr()), tensor.nbytes()})
                          .hex();
    return tensor;
}

std::string Checkpoint::fingerprint() const {
    Fingerprint all;
    for (const auto& [name, digest] : m_digests) {
        all.add(name).add(digest);
    }
    return all.hex();
}

} // namespace headway
