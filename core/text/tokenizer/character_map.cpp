#include "core/text/tokenizer/character_map.h"

#include "core/base/error.h"
#include "core/text/tokenizer/limits.h"
#include "core/text/tokenizer/pattern.h"

#include <cstring>

namespace headway::tokenizer {
namespace {

/// Four bytes give the size of a double-array trie, which follows. After it come the replacements,
/// each ending in a zero byte; a leaf of the trie holds the offset of one.
class CharacterMap {
public:
    explicit CharacterMap(const Setting& rules) {
        const std::string& bytes = rules.text();
        std::uint32_t size = 0;
        std::memcpy(&size, bytes.data(), std::min(sizeof(size), bytes.size()));
        if (size < sizeof(size) || sizeof(size) + size >= bytes.size()) {
            rules.reject("is damaged");
        }
        m_units.resize(size / sizeof(size));
        std::memcpy(m_units.data(), bytes.data() + sizeof(size), m_units.size() * sizeof(size));
        m_replacements = bytes.substr(sizeof(size) + size);
    }

    void apply(std::string_view text, std::string& result) const {
        const std::size_t before = text.size();
        const std::size_t start = result.size();
        while (!text.empty()) {
            const auto [length, replacement] = firstRule(text);
            result += replacement;
            checkGrowth(before, result.size() - start);
            text.remove_prefix(length);
        }
    }

private:
    static constexpr std::uint32_t leafBit = 1U << 31;

    /// Past the end lies a unit that no byte leads to.
    std::uint32_t unitAt(std::uint32_t place) const {
        return place < m_units.size() ? m_units[place] : ~0U;
    }
    static std::uint32_t offsetOf(std::uint32_t unit) {
        return (unit >> 10) << ((unit & 0x200U) != 0 ? 8 : 0);
    }

    /// How many bytes to take from the start of the text, and what becomes of them.
    std::pair<std::size_t, std::string_view> firstRule(std::string_view text) const {
        const std::string_view character = text.substr(0, firstUnit(text).length);
        std::pair rule(character.size(), character);
        std::uint32_t place = offsetOf(unitAt(0));
        for (std::size_t i = 0; i < text.size(); ++i) {
            const auto byte = static_cast<unsigned char>(text[i]);
            const std::uint32_t unit = unitAt(place ^ byte);
            if ((unit & (leafBit | 0xFFU)) != byte) {
                break;
            }
            place ^= byte ^ offsetOf(unit);
            const std::uint32_t start = unitAt(place) & ~leafBit;
            if ((unit & 0x100U) != 0 && start < m_replacements.size()) {
                rule = {i + 1, &m_replacements[start]};
            }
        }
        return rule;
    }

    std::vector<std::uint32_t> m_units;
    std::string m_replacements;
};

} // namespace

Normalizer readCharacterMap(const Setting& section) {
    const auto map = std::make_shared<const CharacterMap>(section["rules"]);
    const Setting kept = section["kept"];
    return [map, pattern = kept.isNull() ? Pattern::character([](char32_t) { return false; })
                                         : Pattern::read(kept)](const std::string& whole) {
        const std::string_view text = whole;
        std::string result;
        std::size_t done = 0;
        for (const Match& match : pattern.findAll(text)) {
            map->apply(text.substr(done, match.begin - done), result);
            result += text.substr(match.begin, match.end - match.begin);
            done = match.end;
        }
        map->apply(text.substr(done), result);
        if (!isUtf8(result)) {
            throw InputError("The normalization rules in tokenizer.model are damaged.",
                             "Copy or fetch the file again.");
        }
        return result;
    };
}

} // namespace headway::tokenizer
