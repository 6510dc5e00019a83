#include "core/model/safetensors.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/json.h"

#include <algorithm>
#include <bit>
#include <fstream>

namespace headway {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

constexpr std::int64_t lengthBytes = 8;
constexpr std::uint64_t maxHeaderBytes = 100'000'000;

/// 0 for a type that is listed but never read.
int elementBytes(const std::string& dtype) {
    static const std::map<std::string, int> sizes{
        {"F16", 2}, {"BF16", 2}, {"F32", 4}, {"F64", 8}, {"I64", 8}};
    return sizes.contains(dtype) ? sizes.at(dtype) : 0;
}

StoredTensor readEntry(const Path& file, const std::string& name, const Json& entry,
                       std::int64_t dataStart) {
    constexpr std::int64_t maxOffset = std::int64_t{1} << 50;
    StoredTensor tensor{.file = file, .dtype = entry.at("dtype"), .shape = entry.at("shape")};
    const std::int64_t begin = entry.at("data_offsets").at(0);
    const std::int64_t end = entry.at("data_offsets").at(1);
    // In floating point, so that an absurd shape cannot overflow into a plausible one.
    double expected = elementBytes(tensor.dtype);
    bool valid = begin >= 0 && begin <= end && end < maxOffset;
    for (const std::int64_t extent : tensor.shape) {
        expected *= static_cast<double>(extent);
        valid = valid && extent >= 0;
    }
    if (!valid ||
        (elementBytes(tensor.dtype) > 0 && expected != static_cast<double>(end - begin))) {
        throw damagedWeights(file,
                             concat("gives \"", name, "\" a size that does not fit its shape"));
    }
    tensor.offset = dataStart + begin;
    tensor.bytes = end - begin;
    return tensor;
}

void checkLayout(const Path& file, const std::map<std::string, StoredTensor>& tensors,
                 std::int64_t size) {
    std::vector<std::pair<std::int64_t, std::int64_t>> spans;
    spans.reserve(tensors.size());
    for (const auto& [name, tensor] : tensors) {
        spans.emplace_back(tensor.offset, tensor.offset + tensor.bytes);
    }
    std::sort(spans.begin(), spans.end());
    std::int64_t reached = 0;
    for (const auto& [begin, end] : spans) {
        if (begin < reached) {
            throw damagedWeights(file, "has tensors that overlap");
        }
        reached = end;
    }
    if (reached > size) {
        throw truncatedWeights(file, size, reached);
    }
}

} // namespace

std::map<std::string, StoredTensor> readSafetensorsHeader(const Path& file) {
    std::ifstream in = openWeights(file);
    const std::int64_t size = std::filesystem::file_size(file);
    std::array<char, lengthBytes> start{};
    in.read(start.data(), lengthBytes);
    const auto headerBytes = std::bit_cast<std::uint64_t>(start);
    if (headerBytes > maxHeaderBytes) {
        throw damagedWeights(file, "is not in the safetensors format");
    }
    const auto dataStart = lengthBytes + static_cast<std::int64_t>(headerBytes);
    if (dataStart > size) {
        throw truncatedWeights(file, size, dataStart);
    }
    std::string text(headerBytes, '\0');
    in.read(text.data(), std::ssize(text));

    const Json header = parseJson(text, "The header of " + file.string());
    std::map<std::string, StoredTensor> tensors;
    try {
        for (const auto& [name, entry] : header.get_ref<const Json::object_t&>()) {
            if (name != "__metadata__") {
                tensors.emplace(name, readEntry(file, name, entry, dataStart));
            }
        }
    } catch (const Json::exception&) {
        throw damagedWeights(file, "has a header that does not describe tensors");
    }
    checkLayout(file, tensors, size);
    return tensors;
}

} // namespace headway
