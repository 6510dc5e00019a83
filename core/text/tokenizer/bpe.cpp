#include "core/text/tokenizer/bpe.h"

#include "core/text/tokenizer/decoder_steps.h"
#include "core/text/unicode.h"

#include <algorithm>
#include <array>
#include <queue>
#include <unordered_set>
#include <utility>

namespace headway::tokenizer {
namespace {

struct Merge {
    int rank;
    TokenId result;
};

std::uint64_t pairKey(TokenId left, TokenId right) {
    return static_cast<std::uint64_t>(left) << 32 | static_cast<std::uint32_t>(right);
}

/// New files write a merge as a pair, and old ones as one text with a space in it.
std::pair<std::string, std::string> readPair(const Setting& merge) {
    if (merge.isText()) {
        const std::string& text = merge.text();
        if (const std::size_t space = text.find(' '); space != std::string::npos) {
            return {text.substr(0, space), text.substr(space + 1)};
        }
    } else if (const std::vector<Setting> parts = merge.items(); parts.size() == 2) {
        return {parts[0].text(), parts[1].text()};
    }
    merge.reject("is not a pair of tokens");
}

class Bpe {
public:
    explicit Bpe(const Setting& section)
        : m_vocabulary(readVocabulary(section["vocab"])),
          m_fuseUnknown(section["fuse_unk"].flag(false)),
          m_wholeWordsFirst(section["ignore_merges"].flag(false)) {
        if (const Setting unknown = section["unk_token"]; unknown.isSet()) {
            m_unknown = findToken(m_vocabulary, unknown.text());
        }
        if (section["byte_fallback"].flag(false)) {
            for (std::size_t byte = 0; byte < m_byteTokens.size(); ++byte) {
                m_byteTokens.at(byte) = findToken(m_vocabulary, byteToken(byte));
            }
        }
        readMerges(section["merges"].items(), section["ranks"].items());
    }

    const Vocabulary& vocabulary() const { return m_vocabulary; }

    void encode(std::string_view word, TokenIds& ids) const {
        if (const auto id = m_wholeWordsFirst ? findToken(m_vocabulary, word) : std::nullopt) {
            ids.push_back(*id);
            return;
        }
        while (!word.empty()) {
            const std::size_t length = firstStretch(word);
            std::vector<Symbol> symbols = spell(word.substr(0, length));
            mergeAll(symbols);
            for (std::size_t i = 0; i < symbols.size(); i = symbols[i].next) {
                ids.push_back(symbols[i].id);
            }
            word.remove_prefix(length);
        }
    }

private:
    /// A link in a list that lies in a vector. An index outside the vector ends the list.
    struct Symbol {
        TokenId id;
        std::size_t previous;
        std::size_t next;
    };

    struct Candidate {
        int rank;
        std::size_t left;
        TokenId result;

        bool operator>(const Candidate& other) const {
            return std::pair(rank, left) > std::pair(other.rank, other.left);
        }
    };

    static constexpr TokenId mergedAway = -1;
    static constexpr std::string_view spaceMark = "▁";

    /// SentencePiece hands over a whole text as one word. Cutting it before each space that no
    /// merge reaches across changes no id, and keeps the heap small.
    std::size_t firstStretch(std::string_view word) const {
        for (std::size_t at = word.find(spaceMark, 1); at != std::string_view::npos;
             at = word.find(spaceMark, at + 1)) {
            const Utf8Unit before = lastUnit(word.substr(0, at));
            if (!m_mergesWithSpace.contains(before.code) && m_vocabulary.contains(spaceMark) &&
                m_vocabulary.contains(word.substr(at - before.length, before.length))) {
                return at;
            }
        }
        return word.size();
    }

    void readMerges(const std::vector<Setting>& merges, const std::vector<Setting>& ranks) {
        m_merges.reserve(merges.size());
        int place = 0;
        for (const Setting& merge : merges) {
            if (merge.isText() && merge.text().starts_with("#version")) {
                continue;
            }
            const auto idOf = [&](const std::string& token) {
                const auto found = m_vocabulary.find(token);
                if (found == m_vocabulary.end()) {
                    merge.reject("needs \"" + token + "\", which is not in the vocabulary");
                }
                return found->second;
            };
            const auto [left, right] = readPair(merge);
            const int rank = place < std::ssize(ranks) ? ranks[place].id() : place;
            m_merges[pairKey(idOf(left), idOf(right))] = {rank, idOf(left + right)};
            ++place;
            if (!left.empty() && right.starts_with(spaceMark)) {
                m_mergesWithSpace.insert(lastUnit(left).code);
            }
        }
    }

    /// A character outside the vocabulary becomes its bytes' tokens, or else the unknown token, or
    /// is left out if there is none. That is what the model saw in training.
    std::vector<Symbol> spell(std::string_view word) const {
        std::vector<Symbol> symbols;
        symbols.reserve(word.size());
        const auto append = [&](TokenId id) {
            symbols.push_back({id, symbols.size() - 1, symbols.size() + 1});
        };
        const auto hasToken = [&](unsigned char byte) { return m_byteTokens[byte].has_value(); };
        bool afterUnknown = false;
        for (const std::string_view character : characters(word)) {
            const bool fuses = std::exchange(afterUnknown, false) && m_fuseUnknown;
            if (const auto id = findToken(m_vocabulary, character)) {
                append(*id);
            } else if (std::ranges::all_of(character, hasToken)) {
                for (const char byte : character) {
                    append(*m_byteTokens[static_cast<unsigned char>(byte)]);
                }
            } else {
                afterUnknown = true;
                if (m_unknown && !fuses) {
                    append(*m_unknown);
                }
            }
        }
        return symbols;
    }

    const Merge* mergeAt(const std::vector<Symbol>& symbols, std::size_t left) const {
        if (left >= symbols.size() || symbols[left].next >= symbols.size()) {
            return nullptr;
        }
        const auto found = m_merges.find(pairKey(symbols[left].id, symbols[symbols[left].next].id));
        return found == m_merges.end() ? nullptr : &found->second;
    }

    /// The heap keeps a word of n characters at n log n. Outdated entries are skipped as they come.
    void mergeAll(std::vector<Symbol>& symbols) const {
        std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue;
        const auto offer = [&](std::size_t left) {
            if (const Merge* merge = mergeAt(symbols, left)) {
                queue.push({merge->rank, left, merge->result});
            }
        };
        for (std::size_t i = 0; i < symbols.size(); ++i) {
            offer(i);
        }
        while (!queue.empty()) {
            const Candidate best = queue.top();
            queue.pop();
            const Merge* merge = mergeAt(symbols, best.left);
            if (merge == nullptr || merge->result != best.result) {
                continue;
            }
            Symbol& left = symbols[best.left];
            Symbol& right = symbols[left.next];
            left.id = best.result;
            left.next = right.next;
            right.id = mergedAway;
            if (left.next < symbols.size()) {
                symbols[left.next].previous = best.left;
            }
            offer(left.previous);
            offer(best.left);
        }
    }

    Vocabulary m_vocabulary;
    std::unordered_map<std::uint64_t, Merge> m_merges;
    /// The characters that some merge joins to a space after them.
    std::unordered_set<char32_t> m_mergesWithSpace;
    std::optional<TokenId> m_unknown;
    /// All empty without byte fallback.
    std::array<std::optional<TokenId>, 256> m_byteTokens{};
    bool m_fuseUnknown;
    bool m_wholeWordsFirst;
};

} // namespace

Model readBpe(const Setting& section) {
    for (const std::string option :
         {"continuing_subword_prefix", "end_of_word_suffix", "dropout"}) {
        if (section[option].isSet()) {
            section.refuse("the BPE option \"" + option + "\"");
        }
    }
    const auto bpe = std::make_shared<const Bpe>(section);
    return {{bpe, &bpe->vocabulary()},
            [bpe](std::string_view word, TokenIds& ids) { bpe->encode(word, ids); }};
}

} // namespace headway::tokenizer
