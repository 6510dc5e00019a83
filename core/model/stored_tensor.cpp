#include "core/model/stored_tensor.h"

#include "core/base/format.h"
#include "core/hub/other_formats.h"
#include "core/model/safetensors.h"
#include "core/model/state_dict.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace headway {
namespace {

void readAt(const Path& file, std::int64_t offset, std::span<char> target) {
    std::ifstream in(file, std::ios::binary);
    if (!in.seekg(offset).read(target.data(), std::ssize(target))) {
        throw damagedWeights(file, "changed while it was being read");
    }
}

/// Copies all that lies along the axes from `axis` on, and returns the end of the copy.
char* gather(const StoredTensor& tensor, std::size_t axis, std::int64_t elementBytes,
             const char* source, char* target) {
    if (axis == tensor.shape.size()) {
        std::memcpy(target, source, elementBytes);
        return target + elementBytes;
    }
    for (std::int64_t i = 0; i < tensor.shape[axis]; ++i) {
        target = gather(tensor, axis + 1, elementBytes,
                        source + i * tensor.strides[axis] * elementBytes, target);
    }
    return target;
}

} // namespace

void StoredTensor::read(std::span<char> target) const {
    if (strides.empty()) {
        readAt(file, offset, target);
        return;
    }
    std::int64_t reach = 1;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        reach += (shape[axis] - 1) * strides[axis];
    }
    const std::int64_t elementBytes = bytes / elementCount(shape);
    std::vector<char> stored(reach * elementBytes);
    readAt(file, offset, stored);
    gather(*this, 0, elementBytes, stored.data(), target.data());
}

std::map<std::string, StoredTensor> readWeightsHeader(const Path& file) {
    return file.extension() == ".bin" ? readStateDict(file) : readSafetensorsHeader(file);
}

std::ifstream openWeights(const Path& file) {
    std::ifstream in(file, std::ios::binary);
    if (!in) {
        throw InputError(concat("Cannot read ", file.string(), ": ", std::strerror(errno), "."),
                         "Check the path and its permissions.");
    }
    std::array<char, 8> start{};
    if (!in.read(start.data(), start.size())) {
        throw truncatedWeights(file, in.gcount(), start.size());
    }
    refuseLfsPointer(file);
    in.seekg(0);
    return in;
}

InputError damagedWeights(const Path& file, const std::string& fault) {
    // In the hub cache the name is a link, and the damaged content lies behind it.
    std::error_code ignored;
    const Path content = std::filesystem::weakly_canonical(file, ignored);
    return {concat("The weights file ", file.string(), " ", fault, "."),
            std::filesystem::is_symlink(file, ignored)
                ? concat("Delete ", content.string(), ", then download or copy it again.")
                : "Download or copy the file again."};
}

InputError truncatedWeights(const Path& file, std::int64_t size, std::int64_t needed) {
    return damagedWeights(file, concat("is truncated: it has ", size, " bytes and needs ", needed));
}

std::string plainName(std::string name, const std::string& prefix) {
    if (name.starts_with(prefix)) {
        name.erase(0, prefix.size());
    }
    if (name.ends_with(".gamma") || name.ends_with(".beta")) {
        const char* modern = name.ends_with(".gamma") ? ".weight" : ".bias";
        name.replace(name.rfind('.'), std::string::npos, modern);
    }
    return name;
}

} // namespace headway
