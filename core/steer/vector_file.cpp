#include "core/steer/vector_file.h"

#include "core/base/format.h"
#include "core/base/json.h"
#include "core/base/names.h"
#include "core/data/messages.h"
#include "core/model/safetensors.h"
#include "core/model/site_grid.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <fstream>
#include <limits>

namespace headway {
namespace {

constexpr const char* howToMake =
    "Use a file from `headway export vectors`, or save a tensor \"shift\" of [layers, heads, head "
    "width] with safetensors. One of the residual stream is [layers, hidden size], with the "
    "metadata {\"site\": \"residual\"}.";

float fromHalf(std::uint16_t bits) {
    const int exponent = (bits >> 10) & 0x1F;
    const auto fraction = static_cast<float>(bits & 0x3FF);
    float size = std::numeric_limits<float>::infinity(); // Or NaN: both are refused.
    if (exponent < 0x1F) {
        size =
            exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    }
    return (bits & 0x8000) != 0 ? -size : size;
}

template <typename Stored, typename Convert>
std::vector<float> readAs(const StoredTensor& tensor, const Convert& convert) {
    std::vector<Stored> stored(elementCount(tensor.shape));
    tensor.read({reinterpret_cast<char*>(stored.data()), stored.size() * sizeof(Stored)});
    std::vector<float> values(stored.size());
    std::ranges::transform(stored, values.begin(), convert);
    return values;
}

std::vector<float> valuesOf(const StoredTensor& tensor) {
    if (tensor.dtype == "F32") {
        return readAs<float>(tensor, std::identity());
    }
    if (tensor.dtype == "F64") {
        return readAs<double>(tensor, [](double value) { return static_cast<float>(value); });
    }
    if (tensor.dtype == "F16") {
        return readAs<std::uint16_t>(tensor, fromHalf);
    }
    if (tensor.dtype == "BF16") {
        return readAs<std::uint16_t>(
            tensor, [](std::uint32_t bits) { return std::bit_cast<float>(bits << 16); });
    }
    throw InputError(
        concat("The vector in ", tensor.file.string(), " is stored as ", tensor.dtype, "."),
        "Save it as F32, F16, BF16 or F64.");
}

StoredTensor findShift(const Path& file) {
    std::error_code unreachable;
    if (std::filesystem::is_directory(file, unreachable)) {
        throw InputError(file.string() + " is a folder, not a steering vector.", howToMake);
    }
    std::map<std::string, StoredTensor> tensors;
    try {
        tensors = readSafetensorsHeader(file);
    } catch (const InputError& error) {
        throw InputError(error.cause(),
                         std::filesystem::exists(file, unreachable) ? howToMake : error.remedy());
    }
    if (tensors.size() == 1) {
        return tensors.begin()->second;
    }
    if (!tensors.contains("shift")) {
        throw InputError(concat(file.string(), " holds ", counted(std::ssize(tensors), "tensor"),
                                ", and none is named \"shift\"."),
                         howToMake);
    }
    return tensors.at("shift");
}

/// Of a file whose header has been checked.
Json readMetadata(const Path& file) {
    std::ifstream in = openWeights(file);
    std::uint64_t length = 0;
    in.read(reinterpret_cast<char*>(&length), sizeof length);
    std::string header(length, '\0');
    in.read(header.data(), std::ssize(header));
    return parseJson(header, "The header of " + file.string()).value("__metadata__", Json());
}

} // namespace

VectorFile readVectorFile(const Path& file) {
    const StoredTensor tensor = findShift(file);
    const Shape& shape = tensor.shape;
    const Json metadata = readMetadata(file);
    const auto stated = [&](const char* key) {
        return metadata.contains(key) && metadata[key].is_string()
                   ? metadata[key].get<std::string>()
                   : std::string();
    };
    // The shape alone cannot tell [L, D] from [L, H·d], which means something else.
    const bool residual = stated("site") == nameOf(Site::Residual);
    if (shape.size() != (residual ? 2 : 3) || std::ranges::count(shape, 0) > 0) {
        throw InputError(concat("The tensor in ", file.string(), " has the shape ",
                                shapeText(shape), ", and is no shift of ",
                                placeOf(residual ? Site::Residual : Site::Heads), "."),
                         howToMake);
    }
    VectorFile vector{{shape, valuesOf(tensor)}};
    const std::vector<float>& values = vector.shift.values;
    const auto bad = std::ranges::find_if(values, [](float x) { return !std::isfinite(x); });
    if (bad != values.end()) {
        const std::int64_t index = (bad - values.begin()) / shape.back();
        const HeadId head{static_cast<int>(index / shape[1]), static_cast<int>(index % shape[1])};
        throw InputError(concat("The vector in ", file.string(),
                                " has a value that is not a finite number, in ",
                                residual ? concat("L", index) : head.name(), "."),
                         "Make it again. If it overflowed in F16, save it as F32.");
    }
    vector.model = stated("model");
    vector.modelFingerprint = stated("model_fingerprint");
    return vector;
}

std::string shapeText(const Shape& shape) {
    std::vector<std::string> extents;
    for (const std::int64_t extent : shape) {
        extents.push_back(std::to_string(extent));
    }
    return concat("[", join(extents, ", "), "]");
}

} // namespace headway
