#include "core/model/pickle.h"

#include "core/base/format.h"
#include "core/data/messages.h"
#include "core/model/stored_tensor.h"

#include <cstring>
#include <istream>
#include <unordered_map>

namespace headway {
namespace {

using Kind = Pickle::Kind;
using Value = Pickle::Value;

/// Named as in Python's pickletools.
enum class Opcode : unsigned char {
    Mark = '(',
    EmptyTuple = ')',
    Stop = '.',
    BinFloat = 'G',
    BinInt = 'J',
    BinInt1 = 'K',
    BinInt2 = 'M',
    None = 'N',
    BinPersId = 'Q',
    Reduce = 'R',
    BinString = 'T',
    ShortBinString = 'U',
    BinUnicode = 'X',
    EmptyList = ']',
    Append = 'a',
    Build = 'b',
    Global = 'c',
    Appends = 'e',
    BinGet = 'h',
    LongBinGet = 'j',
    BinPut = 'q',
    LongBinPut = 'r',
    SetItem = 's',
    Tuple = 't',
    SetItems = 'u',
    EmptyDict = '}',
    Proto = 0x80,
    Tuple1 = 0x85,
    Tuple2 = 0x86,
    Tuple3 = 0x87,
    NewTrue = 0x88,
    NewFalse = 0x89,
    Long1 = 0x8A,
    ShortBinUnicode = 0x8C,
    StackGlobal = 0x93,
    Memoize = 0x94,
    Frame = 0x95,
};

constexpr const char* orderedDict = "collections.OrderedDict";
// Both are far beyond any state dict, and keep a damaged file from filling the memory.
constexpr std::uint64_t longestText = 1 << 16;
constexpr std::size_t mostOpcodes = 4'000'000;

InputError malformed(const Path& file) {
    return damagedWeights(file, "has a damaged list of tensors");
}

class Machine {
public:
    Machine(std::istream& in, const Path& file,
            const std::function<bool(const std::string&)>& known, std::vector<Value>& values)
        : m_in(in), m_file(file), m_known(known), m_values(values) {}

    /// The place of the result.
    std::size_t run() {
        for (std::size_t count = 0; count < mostOpcodes; ++count) {
            const auto opcode = static_cast<Opcode>(readNumber(1));
            if (opcode == Opcode::Stop) {
                return top();
            }
            if (!pushPlain(opcode) && !combine(opcode) && !keepBooks(opcode)) {
                throw notAStateDict(concat("the pickle opcode ", static_cast<int>(opcode)));
            }
        }
        throw malformed(m_file);
    }

private:
    // Each of these three returns whether the opcode is one of its own.

    bool pushPlain(Opcode opcode) {
        switch (opcode) {
        case Opcode::None:
            return push({});
        case Opcode::NewFalse:
            return push({Kind::Integer, 0});
        case Opcode::NewTrue:
            return push({Kind::Integer, 1});
        case Opcode::BinInt1:
            return push({Kind::Integer, readNumber(1)});
        case Opcode::BinInt2:
            return push({Kind::Integer, readNumber(2)});
        case Opcode::BinInt:
            return push({Kind::Integer, static_cast<std::int32_t>(readNumber(4))});
        case Opcode::Long1:
            return pushLong(readText(readNumber(1)));
        case Opcode::BinFloat:
            return push({Kind::OtherNumber, readNumber(8)});
        case Opcode::ShortBinString:
        case Opcode::ShortBinUnicode:
            return push({Kind::Text, 0, readText(readNumber(1))});
        case Opcode::BinString:
        case Opcode::BinUnicode:
            return push({Kind::Text, 0, readText(readNumber(4))});
        case Opcode::EmptyList:
        case Opcode::EmptyTuple:
            return push({Kind::Sequence});
        case Opcode::EmptyDict:
            return push({Kind::Dict});
        case Opcode::Global: {
            const std::string module = readLine();
            return pushGlobal(module + "." + readLine());
        }
        default:
            return false;
        }
    }

    bool combine(Opcode opcode) {
        switch (opcode) {
        case Opcode::Tuple:
            return push({.kind = Kind::Sequence, .items = popToMark()});
        case Opcode::Tuple1:
            return push({.kind = Kind::Sequence, .items = pop(1)});
        case Opcode::Tuple2:
            return push({.kind = Kind::Sequence, .items = pop(2)});
        case Opcode::Tuple3:
            return push({.kind = Kind::Sequence, .items = pop(3)});
        case Opcode::Append:
            return extend(Kind::Sequence, pop(1));
        case Opcode::Appends:
            return extend(Kind::Sequence, popToMark());
        case Opcode::SetItem:
            return extend(Kind::Dict, pop(2));
        case Opcode::SetItems:
            return extend(Kind::Dict, popToMark());
        case Opcode::BinPersId:
            return push({.kind = Kind::Reference, .items = pop(1)});
        case Opcode::StackGlobal: {
            const auto parts = pop(2);
            return pushGlobal(m_values[parts[0]].text + "." + m_values[parts[1]].text);
        }
        case Opcode::Reduce: {
            const auto parts = pop(2);
            return push(m_values[parts[0]].text == orderedDict
                            ? Value{Kind::Dict}
                            : Value{.kind = Kind::Call, .items = parts});
        }
        default:
            return false;
        }
    }

    bool keepBooks(Opcode opcode) {
        switch (opcode) {
        case Opcode::Proto:
            readNumber(1);
            break;
        case Opcode::Frame:
            readNumber(8);
            break;
        // The attributes of a state dict are its modules' versions, which nothing needs.
        case Opcode::Build:
            pop(1);
            break;
        case Opcode::Mark:
            m_marks.push_back(m_stack.size());
            break;
        case Opcode::BinPut:
            remember(readNumber(1));
            break;
        case Opcode::LongBinPut:
            remember(readNumber(4));
            break;
        case Opcode::Memoize:
            remember(std::ssize(m_memo));
            break;
        case Opcode::BinGet:
            recall(readNumber(1));
            break;
        case Opcode::LongBinGet:
            recall(readNumber(4));
            break;
        default:
            return false;
        }
        return true;
    }

    bool push(Value value) {
        m_stack.push_back(m_values.size());
        m_values.push_back(std::move(value));
        return true;
    }

    /// Little-endian, in two's complement.
    bool pushLong(const std::string& bytes) {
        if (bytes.size() > sizeof(std::int64_t)) {
            return push({Kind::OtherNumber});
        }
        std::int64_t number = !bytes.empty() && (bytes.back() & 0x80) != 0 ? -1 : 0;
        std::memcpy(&number, bytes.data(), bytes.size());
        return push({Kind::Integer, number});
    }

    bool pushGlobal(const std::string& name) {
        if (name != orderedDict && !m_known(name)) {
            throw notAStateDict("the Python object " + excerpt(name));
        }
        return push({Kind::Global, 0, name});
    }

    bool extend(Kind kind, const std::vector<std::size_t>& items) {
        Value& container = m_values[top()];
        require(container.kind == kind && (kind != Kind::Dict || items.size() % 2 == 0));
        container.items.insert(container.items.end(), items.begin(), items.end());
        return true;
    }

    void remember(std::int64_t key) { m_memo.insert_or_assign(key, top()); }

    void recall(std::int64_t key) {
        require(m_memo.contains(key));
        m_stack.push_back(m_memo.at(key));
    }

    std::size_t top() const {
        require(!m_stack.empty());
        return m_stack.back();
    }

    std::vector<std::size_t> pop(std::size_t count) {
        require(count <= m_stack.size());
        std::vector<std::size_t> items(m_stack.end() - count, m_stack.end());
        m_stack.resize(m_stack.size() - count);
        return items;
    }

    std::vector<std::size_t> popToMark() {
        require(!m_marks.empty() && m_marks.back() <= m_stack.size());
        const std::size_t count = m_stack.size() - m_marks.back();
        m_marks.pop_back();
        return pop(count);
    }

    std::string readText(std::uint64_t length) {
        require(length <= longestText);
        std::string text(length, '\0');
        require(!m_in.read(text.data(), std::ssize(text)).fail());
        return text;
    }

    /// Little-endian, with no sign unless it has 8 bytes.
    std::int64_t readNumber(int bytes) {
        std::int64_t number = 0;
        std::memcpy(&number, readText(bytes).data(), bytes);
        return number;
    }

    std::string readLine() {
        std::string line;
        for (std::string next = readText(1); next != "\n"; next = readText(1)) {
            require(line.size() < longestText);
            line += next;
        }
        return line;
    }

    void require(bool sound) const {
        if (!sound) {
            throw malformed(m_file);
        }
    }

    InputError notAStateDict(const std::string& what) const {
        return {concat(m_file.string(), " uses ", what,
                       ", and Headway reads only plain tensors from such a file."),
                "If you trust the model, load it in transformers and call save_pretrained(), "
                "which writes safetensors."};
    }

    std::istream& m_in;
    const Path& m_file;
    const std::function<bool(const std::string&)>& m_known;
    std::vector<Value>& m_values;
    std::vector<std::size_t> m_stack;
    std::vector<std::size_t> m_marks;
    std::unordered_map<std::int64_t, std::size_t> m_memo;
};

} // namespace

Pickle::Pickle(std::istream& in, const Path& file,
               const std::function<bool(const std::string&)>& known)
    : m_file(file), m_root(Machine(in, file, known, m_values).run()) {}

const Value& Pickle::item(const Value& parent, std::size_t index, Kind kind) const {
    if (index >= parent.items.size() || m_values[parent.items[index]].kind != kind) {
        throw malformed(m_file);
    }
    return m_values[parent.items[index]];
}

} // namespace headway
