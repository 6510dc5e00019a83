#include "core/model/state_dict.h"

#include "core/base/format.h"
#include "core/model/pickle.h"
#include "core/model/sound_shape.h"

#include <caffe2/serialize/inline_container.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace headway {
namespace {

using Kind = Pickle::Kind;
using Value = Pickle::Value;

struct ElementType {
    const char* dtype;
    int bytes;
};

const std::map<std::string, ElementType> storageTypes{
    {"torch.FloatStorage", {"F32", 4}},     {"torch.HalfStorage", {"F16", 2}},
    {"torch.BFloat16Storage", {"BF16", 2}}, {"torch.DoubleStorage", {"F64", 8}},
    {"torch.LongStorage", {"I64", 8}},      {"torch.IntStorage", {"I32", 4}},
    {"torch.ShortStorage", {"I16", 2}},     {"torch.CharStorage", {"I8", 1}},
    {"torch.ByteStorage", {"U8", 1}},       {"torch.BoolStorage", {"BOOL", 1}}};

constexpr const char* rebuildParameter = "torch._utils._rebuild_parameter";
/// A pickle can repeat a name a million times at two bytes each.
constexpr std::size_t longestName = 1000;
/// What a tensor may gain over its storage by repeating elements, as `expand` makes it do.
constexpr std::int64_t mostRepeatedBytes = 64'000'000;
/// Sizes are checked in floating point, which is exact up to here and cannot overflow.
constexpr double mostBytes = 0x1p50;

bool isKnownGlobal(const std::string& name) {
    return storageTypes.contains(name) || name == rebuildParameter ||
           name == "torch._utils._rebuild_tensor" || name == "torch._utils._rebuild_tensor_v2";
}

struct Storage {
    std::string key;
    ElementType type;
};

/// A storage's place in the file, in bytes.
struct Extent {
    std::int64_t offset;
    std::int64_t bytes;
};
using Locator = std::function<Extent(const std::string& key)>;

const std::string& nameAt(const Path& file, const Pickle& pickle, const Value& parent,
                          std::size_t index) {
    const std::string& name = pickle.item(parent, index, Kind::Text).text;
    if (name.size() > longestName) {
        throw damagedWeights(file, concat("has a name of more than ", longestName, " bytes"));
    }
    return name;
}

/// A reference is ("storage", type, key, device, count), and in the old format then None.
Storage storageOf(const Path& file, const Pickle& pickle, const Value& reference) {
    const Value& fields = pickle.item(reference, 0, Kind::Sequence);
    if (fields.items.size() > 5) {
        pickle.item(fields, 5, Kind::None);
    }
    const auto type = storageTypes.find(pickle.item(fields, 1, Kind::Global).text);
    if (type == storageTypes.end()) {
        throw damagedWeights(file, "has a storage of no known type");
    }
    return {nameAt(file, pickle, fields, 2), type->second};
}

Shape numbersOf(const Pickle& pickle, const Value& tuple) {
    Shape numbers;
    // One too many is enough to refuse it.
    for (std::size_t i = 0; i < std::min(tuple.items.size(), mostTensorAxes + 1); ++i) {
        numbers.push_back(pickle.item(tuple, i, Kind::Integer).number);
    }
    return numbers;
}

bool liesInside(const StoredTensor& tensor, std::int64_t first, int elementBytes, Extent storage) {
    if (first < 0 || tensor.shape.size() != tensor.strides.size() || !isSoundShape(tensor.shape)) {
        return false;
    }
    const std::int64_t bytes = elementCount(tensor.shape) * elementBytes;
    auto last = static_cast<double>(first);
    for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
        const auto extent = static_cast<double>(tensor.shape[axis]);
        last += std::max(extent - 1, 0.0) * static_cast<double>(tensor.strides[axis]);
        if (tensor.strides[axis] < 0) {
            return false;
        }
    }
    const double end = bytes == 0 ? static_cast<double>(first) : last + 1;
    return end * elementBytes <= static_cast<double>(storage.bytes) &&
           bytes <= storage.bytes + mostRepeatedBytes;
}

/// For a tensor that has elements.
bool isContiguous(const StoredTensor& tensor) {
    std::int64_t step = elementCount(tensor.shape);
    for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
        step /= tensor.shape[axis];
        if (tensor.shape[axis] > 1 && tensor.strides[axis] != step) {
            return false;
        }
    }
    return true;
}

/// The arguments that rebuild a tensor begin with its storage, first element, shape and strides.
const Value& tensorArguments(const Pickle& pickle, const Value& call) {
    const Value& arguments = pickle.item(call, 1, Kind::Sequence);
    return pickle.item(call, 0, Kind::Global).text == rebuildParameter
               ? pickle.item(pickle.item(arguments, 0, Kind::Call), 1, Kind::Sequence)
               : arguments;
}

StoredTensor tensorOf(const Path& file, const Pickle& pickle, const std::string& name,
                      const Value& call, const Locator& locate) {
    const Value& arguments = tensorArguments(pickle, call);
    const Storage storage = storageOf(file, pickle, pickle.item(arguments, 0, Kind::Reference));
    const std::int64_t first = pickle.item(arguments, 1, Kind::Integer).number;
    StoredTensor tensor{.file = file,
                        .dtype = storage.type.dtype,
                        .shape = numbersOf(pickle, pickle.item(arguments, 2, Kind::Sequence)),
                        .strides = numbersOf(pickle, pickle.item(arguments, 3, Kind::Sequence))};
    const Extent extent = locate(storage.key);
    if (!liesInside(tensor, first, storage.type.bytes, extent)) {
        throw damagedWeights(file,
                             concat("gives \"", name, "\" a size that does not fit its shape"));
    }
    tensor.offset = extent.offset + first * storage.type.bytes;
    tensor.bytes = elementCount(tensor.shape) * storage.type.bytes;
    if (tensor.bytes == 0 || isContiguous(tensor)) {
        tensor.strides.clear();
    }
    return tensor;
}

std::map<std::string, StoredTensor> tensorsOf(const Path& file, const Pickle& pickle,
                                              const Locator& locate) {
    std::map<std::string, StoredTensor> tensors;
    const Value& root = pickle.root();
    for (std::size_t i = 0; root.kind == Kind::Dict && i < root.items.size(); i += 2) {
        if (const Value& value = pickle.values()[root.items[i + 1]]; value.kind == Kind::Call) {
            const std::string& name = nameAt(file, pickle, root, i);
            tensors.insert_or_assign(name, tensorOf(file, pickle, name, value, locate));
        }
    }
    if (tensors.empty()) {
        throw InputError(concat(file.string(), " is not a dict of tensors by name."),
                         "Save the model's state_dict() alone, or call its save_pretrained().");
    }
    return tensors;
}

template <typename Number>
Number numberAt(std::istream& in, std::int64_t offset) {
    Number number = 0;
    in.seekg(offset).read(reinterpret_cast<char*>(&number), sizeof number);
    return number;
}

std::map<std::string, StoredTensor> readZipped(const Path& file, std::istream& in,
                                               std::int64_t size) {
    caffe2::serialize::PyTorchStreamReader zip(file.string());
    const auto locate = [&](const std::string& record) {
        constexpr int methodInHeader = 8;
        if (numberAt<std::uint16_t>(in, zip.getRecordHeaderOffset(record) + methodInHeader) != 0) {
            throw InputError(concat(file.string(), " was compressed after PyTorch had saved it."),
                             "Use the original, or load it in PyTorch and save it again.");
        }
        const Extent extent{static_cast<std::int64_t>(zip.getRecordOffset(record)),
                            static_cast<std::int64_t>(zip.getRecordSize(record))};
        if (extent.offset < 0 || extent.bytes < 0 || extent.bytes > size - extent.offset) {
            throw damagedWeights(file, "has a record that ends past the file");
        }
        return extent;
    };
    const auto contentOf = [&](const std::string& record) {
        locate(record);
        const auto [data, bytes] = zip.getRecord(record);
        return std::string(static_cast<const char*>(data.get()), bytes);
    };
    if (zip.hasRecord("byteorder") && contentOf("byteorder") != "little") {
        throw InputError(concat(file.string(), " was saved on a big-endian machine."),
                         "Load it in PyTorch and save it again as safetensors.");
    }
    std::istringstream pickled(contentOf("data.pkl"));
    return tensorsOf(file, Pickle(pickled, file, isKnownGlobal),
                     [&](const std::string& key) { return locate("data/" + key); });
}

/// Five pickles: a magic number, a version, facts about the machine, the dict, and the keys of the
/// storages. Those follow in that order, each after its count of elements.
std::map<std::string, StoredTensor> readUnzipped(const Path& file, std::istream& in,
                                                 std::int64_t size) {
    const auto next = [&] { return Pickle(in, file, isKnownGlobal); };
    constexpr int version = 1001;
    if (next().root().kind != Kind::OtherNumber || next().root().number != version) {
        throw damagedWeights(file, "is not in a format of torch.save");
    }
    next();
    const Pickle dict = next();
    const Pickle keys = next();
    std::map<std::string, int> elementBytes;
    for (const Value& value : dict.values()) {
        if (value.kind == Kind::Reference) {
            const Storage storage = storageOf(file, dict, value);
            elementBytes[storage.key] = storage.type.bytes;
        }
    }
    std::map<std::string, Extent> extents;
    std::int64_t end = in.tellg();
    for (std::size_t i = 0; i < keys.root().items.size(); ++i) {
        const std::string& key = nameAt(file, keys, keys.root(), i);
        const auto count = numberAt<std::uint64_t>(in, end);
        if (static_cast<double>(count) > mostBytes || !elementBytes.contains(key)) {
            throw damagedWeights(file, "has a damaged list of storages");
        }
        const Extent extent{end + 8, static_cast<std::int64_t>(count) * elementBytes[key]};
        end = extent.offset + extent.bytes;
        if (end > size) {
            throw truncatedWeights(file, size, end);
        }
        extents[key] = extent;
    }
    return tensorsOf(file, dict, [&](const std::string& key) { return extents[key]; });
}

} // namespace

std::map<std::string, StoredTensor> readStateDict(const Path& file) {
    std::ifstream in = openWeights(file);
    const std::int64_t size = std::filesystem::file_size(file);
    constexpr int pickleStart = 0x80;
    if (in.peek() == pickleStart) {
        return readUnzipped(file, in, size);
    }
    if (in.peek() != 'P') {
        throw damagedWeights(file, "is not in a format of torch.save");
    }
    try {
        return readZipped(file, in, size);
    } catch (const c10::Error&) {
    } catch (const std::logic_error&) {
        // libtorch lets the standard library's own through, as for an overlong version number.
    }
    throw damagedWeights(file, "is truncated, or is not a sound archive of torch.save");
}

} // namespace headway
