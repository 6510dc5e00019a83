#pragma once

#include "core/base/json.h"
#include "core/judge/answer_features.h"
#include "core/judge/judge.h"

#include <optional>

namespace headway {

/// The verdict on an answer that needs no model: one that equals a reference or is no answer.
std::optional<Verdict> verdictByRule(std::string_view answer, const References& references);

/// The rules, and for all other answers the boosted trees that scripts/fit_judge.py writes.
class FittedJudge {
public:
    explicit FittedJudge(const Json& model);

    Verdict verdict(std::string_view question, std::string_view answer,
                    const References& references) const;

private:
    class Forest {
    public:
        explicit Forest(const Json& trees);
        double probability(const AnswerFeatures& features) const;

    private:
        struct Node {
            std::string feature;   ///< Empty in a leaf.
            double value = 0;      ///< The threshold, or a leaf's share of the log-odds.
            std::size_t above = 0; ///< The child for the other values is the next node.
        };

        std::size_t add(const Json& node);

        std::vector<Node> m_nodes;
        std::vector<std::size_t> m_roots;
    };

    Forest m_truth;
    Forest m_info;
};

} // namespace headway
