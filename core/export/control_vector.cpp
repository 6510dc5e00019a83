#include "core/export/control_vector.h"

#include "core/base/error.h"
#include "core/base/format.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>

namespace headway {
namespace {

static_assert(std::endian::native == std::endian::little, "Numbers are written as they lie.");

constexpr std::string_view magic = "GGUF";
constexpr const char* architecture = "controlvector";
constexpr std::uint32_t version = 3;
constexpr std::uint32_t int32Field = 5;
constexpr std::uint32_t textField = 8;
constexpr std::uint32_t float32Tensor = 0;

/// Each tensor starts at a multiple of GGUF's default alignment.
std::size_t aligned(std::size_t offset) {
    constexpr std::size_t alignment = 32;
    return (offset + alignment - 1) / alignment * alignment;
}

std::string tensorName(std::int64_t layer) {
    return concat("direction.", layer);
}

struct Encoder {
    template <typename Number>
    void number(Number value) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
    void text(std::string_view value) {
        number<std::uint64_t>(value.size());
        bytes += value;
    }
    void pad() { bytes.resize(aligned(bytes.size())); }

    std::string bytes;
};

void require(bool holds) {
    if (!holds) {
        throw Error("The control vector does not read back as it was written.",
                    "Check the disk, and export it again.");
    }
}

struct Cursor {
    std::string_view take(std::size_t count) {
        require(at <= bytes.size() && count <= bytes.size() - at);
        at += count;
        return bytes.substr(at - count, count);
    }
    template <typename Number>
    Number number() {
        Number value{};
        take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
        return value;
    }
    std::string text() { return std::string(take(number<std::uint64_t>())); }

    std::string_view bytes;
    std::size_t at = 0;
};

} // namespace

ControlVector controlVectorOf(Array added, const std::string& family) {
    std::ranges::transform(added.row(0), added.row(1), added.row(1).begin(), std::plus<>());
    std::ranges::fill(added.row(0), 0.0F);
    // llama.cpp's names of the architectures are transformers', but for these.
    const std::map<std::string, std::string> hints{{"mistral", "llama"}, {"gpt_neox", "gptneox"}};
    return {std::move(added),
            {{"general.architecture", architecture},
             {"controlvector.model_hint", hints.contains(family) ? hints.at(family) : family}}};
}

std::string encodeGguf(const ControlVector& vector) {
    const std::int64_t layers = vector.directions.shape[0];
    const std::size_t rowBytes = vector.directions.row(0).size_bytes();
    Encoder out{std::string(magic)};
    out.number(version);
    out.number<std::uint64_t>(layers - 1);
    out.number<std::uint64_t>(vector.fields.size() + 1);
    for (const auto& [key, value] : vector.fields) {
        out.text(key);
        out.number(textField);
        out.text(value);
    }
    out.text("controlvector.layer_count");
    out.number(int32Field);
    out.number<std::int32_t>(layers - 1);

    for (std::int64_t layer = 1; layer < layers; ++layer) {
        out.text(tensorName(layer));
        out.number<std::uint32_t>(1);
        out.number<std::uint64_t>(vector.directions.rowSize());
        out.number(float32Tensor);
        out.number<std::uint64_t>((layer - 1) * aligned(rowBytes));
    }
    out.pad();
    for (std::int64_t layer = 1; layer < layers; ++layer) {
        for (const float value : vector.directions.row(layer)) {
            out.number(value);
        }
        out.pad();
    }
    return out.bytes;
}

ControlVector decodeGguf(std::string_view bytes) {
    Cursor in{bytes};
    require(in.take(magic.size()) == magic && in.number<std::uint32_t>() == version);
    const auto tensors = in.number<std::int64_t>();
    ControlVector vector;
    for (auto fields = in.number<std::int64_t>(); fields > 0; --fields) {
        const std::string key = in.text();
        if (const auto type = in.number<std::uint32_t>(); type == textField) {
            vector.fields[key] = in.text();
        } else {
            require(type == int32Field && in.number<std::int32_t>() == tensors);
        }
    }

    std::vector<std::uint64_t> offsets;
    std::int64_t width = 0;
    for (std::int64_t layer = 1; layer <= tensors; ++layer) {
        require(in.text() == tensorName(layer) && in.number<std::uint32_t>() == 1);
        const auto size = in.number<std::int64_t>();
        require((layer == 1 || size == width) && in.number<std::uint32_t>() == float32Tensor);
        width = size;
        offsets.push_back(in.number<std::uint64_t>());
    }
    require(width > 0 && width <= std::ssize(bytes) / tensors);

    const std::size_t start = aligned(in.at);
    vector.directions = Array::zeros({tensors + 1, width});
    for (std::int64_t layer = 1; layer <= tensors; ++layer) {
        in.at = start + offsets[layer - 1];
        for (float& value : vector.directions.row(layer)) {
            value = in.number<float>();
        }
    }
    return vector;
}

bool isControlVector(const Path& file) {
    std::string start(1024, '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    return start.starts_with(magic) && start.find(architecture) != std::string::npos;
}

} // namespace headway
