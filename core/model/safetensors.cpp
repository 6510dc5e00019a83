#include "core/model/safetensors.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/json.h"
#include "core/model/sound_shape.h"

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

/// With -1, which nothing takes, for all else.
Shape wholeNumbersIn(const Json& list) {
    Shape numbers;
    for (const Json& item : list.get_ref<const Json::array_t&>()) {
        numbers.push_back(item.is_number_integer() ? item.get<std::int64_t>() : -1);
    }
    return numbers;
}

StoredTensor readEntry(const Path& file, const std::string& name, const Json& entry,
                       std::int64_t dataStart) {
    constexpr std::int64_t maxOffset = std::int64_t{1} << 50;
    StoredTensor tensor{
        .file = file, .dtype = entry.at("dtype"), .shape = wholeNumbersIn(entry.at("shape"))};
    const Json& offsets = entry.at("data_offsets");
    const Shape span = wholeNumbersIn(Json::array({offsets.at(0), offsets.at(1)}));
    const std::int64_t begin = span[0];
    const std::int64_t end = span[1];
    const int each = elementBytes(tensor.dtype);
    if (begin < 0 || begin > end || end >= maxOffset || !isSoundShape(tensor.shape) ||
        (each > 0 && each * elementCount(tensor.shape) != end - begin)) {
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
