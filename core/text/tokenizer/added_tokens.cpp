#include "core/text/tokenizer/added_tokens.h"

#include "core/text/unicode.h"

namespace headway::tokenizer {
namespace {

bool standsAlone(std::string_view before, std::string_view after) {
    return (before.empty() || !isWordCharacter(lastUnit(before).code)) &&
           (after.empty() || !isWordCharacter(firstUnit(after).code));
}

} // namespace

void TokenFinder::add(std::string_view spelling, const AddedToken& token) {
    std::size_t node = 0;
    for (const char byte : spelling) {
        node = m_nodes[node].children.try_emplace(byte, m_nodes.size()).first->second;
        if (node == m_nodes.size()) {
            m_nodes.emplace_back();
        }
    }
    m_nodes[node].token = token;
}

std::pair<const AddedToken*, std::size_t> TokenFinder::longestPrefix(std::string_view text) const {
    std::pair<const AddedToken*, std::size_t> longest{nullptr, 0};
    const Node* node = &m_nodes.front();
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto child = node->children.find(text[i]);
        if (child == node->children.end()) {
            break;
        }
        node = &m_nodes[child->second];
        if (const std::optional<AddedToken>& token = node->token) {
            longest = {&*token, i + 1};
        }
    }
    return longest;
}

void TokenFinder::scan(std::string_view text, TokenIds& ids,
                       const std::function<void(std::string_view)>& onText) const {
    // As in `tokenizers`, the search goes on right after a token's own spelling, so it can find
    // another in white space that was already taken in: `done` may lie past `at`.
    std::size_t done = 0;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t begin = at;
        const auto [token, length] = longestPrefix(text.substr(begin));
        at += std::max<std::size_t>(length, 1);
        if (token == nullptr ||
            (token->singleWord && !standsAlone(text.substr(0, begin), text.substr(at)))) {
            continue;
        }
        std::string_view between = text.substr(done, std::max(begin, done) - done);
        if (token->stripsLeft) {
            between = withoutTrailing(between, isWhiteSpace);
        }
        if (!between.empty()) {
            onText(between);
        }
        ids.push_back(token->id);
        done =
            token->stripsRight
                ? text.size() - withoutLeading(text.substr(std::max(at, done)), isWhiteSpace).size()
                : at;
    }
    if (done < text.size()) {
        onText(text.substr(done));
    }
}

AddedTokens::AddedTokens(const Setting& list, const Vocabulary& model,
                         const Normalizer& normalize) {
    // `tokenizers` pays no heed to the ids in the list: it numbers new tokens in turn.
    auto nextId = static_cast<TokenId>(model.size());
    for (const Setting& entry : list.items()) {
        const std::string content = entry["content"].text();
        if (content.empty()) {
            continue;
        }
        const TokenId id =
            m_vocabulary.emplace(content, findToken(model, content).value_or(nextId)).first->second;
        nextId = std::max(nextId, id + 1);
        const AddedToken token{id, entry["single_word"].flag(false), entry["lstrip"].flag(false),
                               entry["rstrip"].flag(false)};
        if (entry["normalized"].flag(!entry["special"].flag(false))) {
            const std::string spelling = normalize(content);
            m_normalized.add(spelling, token);
            if (spelling.starts_with("▁")) {
                m_withSpace.emplace(spelling, id);
            }
        } else {
            m_raw.add(content, token);
        }
    }
}

} // namespace headway::tokenizer
