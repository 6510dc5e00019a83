#include "core/model/safetensors.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/json.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace headway {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

constexpr std::int64_t lengthBytes = 8;
constexpr std::uint64_t maxHeaderBytes = 100'000'000;

InputError damaged(const Path& file, const std::string& fault) {
    // In the hub cache the name is a link, and the damaged content lies behind it.
    std::error_code ignored;
    const Path content = std::filesystem::weakly_canonical(file, ignored);
    return {concat("The weights file ", file.string(), " ", fault, "."),
            std::filesystem::is_symlink(file, ignored)
                ? concat("Delete ", content.string(), ", then download or copy it again.")
                : "Download or copy the file again."};
}

InputError truncated(const Path& file, std::int64_t size, std::int64_t needed) {
    return damaged(file, concat("is truncated: it has ", size, " bytes and needs ", needed));
}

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
        throw damaged(file, concat("gives \"", name, "\" a size that does not fit its shape"));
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
            throw damaged(file, "has tensors that overlap");
        }
        reached = end;
    }
    if (reached > size) {
        throw truncated(file, size, reached);
    }
}

} // namespace

void StoredTensor::read(std::span<char> target) const {
    std::ifstream in(file, std::ios::binary);
    if (!in.seekg(offset).read(target.data(), std::ssize(target))) {
        throw damaged(file, "changed while it was being read");
    }
}

std::map<std::string, StoredTensor> readSafetensorsHeader(const Path& file) {
    std::ifstream in(file, std::ios::binary | std::ios::ate);
    if (!in) {
        throw InputError(concat("Cannot read ", file.string(), ": ", std::strerror(errno), "."),
                         "Check the path and its permissions.");
    }
    const std::int64_t size = in.tellg();
    std::array<char, lengthBytes> start{};
    if (!in.seekg(0).read(start.data(), lengthBytes)) {
        throw truncated(file, size, lengthBytes);
    }
    if (std::string_view(start.data(), start.size()) == "version ") {
        throw InputError(concat(file.string(), " is a Git LFS pointer, not the weights."),
                         "Run `git lfs pull` in its folder, or load the model by its hub name.");
    }
    const auto headerBytes = std::bit_cast<std::uint64_t>(start);
    if (headerBytes > maxHeaderBytes) {
        throw damaged(file, "is not in the safetensors format");
    }
    const auto dataStart = lengthBytes + static_cast<std::int64_t>(headerBytes);
    if (dataStart > size) {
        throw truncated(file, size, dataStart);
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
        throw damaged(file, "has a header that does not describe tensors");
    }
    checkLayout(file, tensors, size);
    return tensors;
}

} // namespace headway
