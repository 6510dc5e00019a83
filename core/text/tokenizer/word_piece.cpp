#include "core/text/tokenizer/word_piece.h"

#include "core/text/unicode.h"

#include <algorithm>
#include <array>

namespace headway::tokenizer {
namespace {

std::string readPrefix(const Setting& prefix) {
    return prefix.isNull() ? "##" : prefix.text();
}

class WordPiece {
public:
    explicit WordPiece(const Setting& section)
        : m_vocabulary(readVocabulary(section["vocab"])),
          m_prefix(readPrefix(section["continuing_subword_prefix"])) {
        if (const Setting longest = section["max_input_chars_per_word"]; !longest.isNull()) {
            m_longestWord = longest.id();
        }
        const Setting unknown = section["unk_token"];
        const auto found = m_vocabulary.find(unknown.text());
        if (found == m_vocabulary.end()) {
            unknown.reject("is \"" + unknown.text() + "\", which is not in the vocabulary");
        }
        m_unknown = found->second;
        for (const auto& entry : m_vocabulary) {
            m_longestPiece = std::max(m_longestPiece, entry.first.size());
        }
    }

    const Vocabulary& vocabulary() const { return m_vocabulary; }

    void encode(std::string_view word, TokenIds& ids) const {
        const std::size_t before = ids.size();
        const bool tooLong = word.size() > m_longestWord && characters(word).size() > m_longestWord;
        if (tooLong || !appendPieces(word, ids)) {
            ids.resize(before);
            ids.push_back(m_unknown);
        }
    }

private:
    /// False if some stretch of the word starts with no piece.
    bool appendPieces(std::string_view word, TokenIds& ids) const {
        for (std::string_view prefix; !word.empty(); prefix = m_prefix) {
            // Starting from all the rest of a long word would take cubic time. The last character
            // may be cut, but then the piece is longer than any that could match.
            std::string piece = std::string(prefix).append(word.substr(0, m_longestPiece + 1));
            auto found = m_vocabulary.find(piece);
            while (found == m_vocabulary.end()) {
                piece.resize(piece.size() - lastUnit(piece).length);
                if (piece.size() == prefix.size()) {
                    return false;
                }
                found = m_vocabulary.find(piece);
            }
            ids.push_back(found->second);
            word.remove_prefix(piece.size() - prefix.size());
        }
        return true;
    }

    Vocabulary m_vocabulary;
    std::string m_prefix;
    /// In characters.
    std::size_t m_longestWord = 100;
    /// In bytes.
    std::size_t m_longestPiece = 0;
    TokenId m_unknown = 0;
};

/// `tokenizers` tidies each token by itself, so "it", "'", "s" stays "it ' s".
std::string tidied(std::string text) {
    using Change = std::pair<std::string_view, std::string_view>;
    constexpr std::array changes{
        Change{" .", "."},     Change{" ?", "?"},           Change{" !", "!"},
        Change{" ,", ","},     Change{" ' ", "'"},          Change{" n't", "n't"},
        Change{" 'm", "'m"},   Change{" do not", " don't"}, Change{" 's", "'s"},
        Change{" 've", "'ve"}, Change{" 're", "'re"}};
    for (const auto& [from, to] : changes) {
        for (std::size_t at = text.find(from); at != std::string::npos;
             at = text.find(from, at + to.size())) {
            text.replace(at, from.size(), to);
        }
    }
    return text;
}

} // namespace

Model readWordPiece(const Setting& section) {
    const auto model = std::make_shared<const WordPiece>(section);
    return {{model, &model->vocabulary()},
            [model](std::string_view word, TokenIds& ids) { model->encode(word, ids); }};
}

Decoder readWordPieceDecoder(const Setting& section) {
    return [prefix = readPrefix(section["prefix"]),
            tidies = section["cleanup"].flag(true)](const Spelling& token, Place place) {
        std::string text(token.text);
        if (place == Place::Later) {
            text = text.starts_with(prefix) ? text.substr(prefix.size()) : " " + text;
        }
        return tidies ? tidied(std::move(text)) : text;
    };
}

} // namespace headway::tokenizer
