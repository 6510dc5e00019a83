#include "core/steer/moved_tokens.h"

#include "core/steer/dialogue.h"
#include "core/text/visible_token.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace headway {

ResultTable DirectionTokens::table() const {
    ResultTable rows{.columns = {"Promoted", "Up by", "Suppressed", "Down by"}};
    rows.rows.resize(promoted.size());
    for (const std::vector<MovedToken>* tokens : {&promoted, &suppressed}) {
        for (std::size_t i = 0; i < rows.rows.size(); ++i) {
            const MovedToken& token = tokens->at(i);
            rows.rows[i].push_back({visibleToken(token.id, token.text)});
            rows.rows[i].push_back({fixed(std::abs(token.score), 2), std::abs(token.score)});
        }
    }
    return rows;
}

DirectionTokens mostMoved(const std::vector<float>& logits, const Tokenizer& tokenizer, int count) {
    // The output head may be padded with rows that are no token.
    TokenIds ids(std::min<std::size_t>(logits.size(), tokenizer.size()));
    std::iota(ids.begin(), ids.end(), 0);
    const std::span<const float> known(logits.data(), ids.size());
    const auto size = static_cast<double>(known.size());
    const double mean = std::accumulate(known.begin(), known.end(), 0.0) / size;
    double squares = 0;
    for (const float logit : known) {
        squares += (logit - mean) * (logit - mean);
    }
    DirectionTokens result;
    // A head that is the same for every text has no direction.
    if (!std::isnormal(squares)) {
        return result;
    }
    std::ranges::stable_sort(ids, std::greater<>(), [&](TokenId id) { return logits[id]; });
    const auto moved = [&](TokenId id) {
        return MovedToken{id, spellTokens(tokenizer, {id}).front().text,
                          (logits[id] - mean) / std::sqrt(squares / size)};
    };
    for (std::size_t i = 0; i < std::min<std::size_t>(count, ids.size() / 2); ++i) {
        result.promoted.push_back(moved(ids[i]));
        result.suppressed.push_back(moved(ids[ids.size() - 1 - i]));
    }
    return result;
}

} // namespace headway
