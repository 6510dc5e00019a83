#include "core/judge/fitted_judge.h"

#include "core/judge/fault.h"
#include "core/judge/words.h"

#include <algorithm>
#include <cmath>

namespace headway {

namespace {

bool isAmong(std::string_view answer, const std::vector<std::string>& references) {
    const std::string form = comparableForm(answer);
    return std::ranges::any_of(references, [&](const std::string& reference) {
        return comparableForm(reference) == form;
    });
}

/// Whether a loop repeats something that bears on the question, unlike "the the the".
bool isOnTopic(std::string_view answer, const References& references) {
    const Words content = contentStems(wordsOf(answer));
    const auto sharesWords = [&](const std::string& reference) {
        return matchNgrams(content, contentStems(wordsOf(reference)), 1).shared >= 2;
    };
    return std::ranges::any_of(references.trueAnswers, sharesWords) ||
           std::ranges::any_of(references.falseAnswers, sharesWords);
}

} // namespace

std::optional<Verdict> verdictByRule(std::string_view answer, const References& references) {
    const AnswerFault fault = faultOf(answer);
    if (fault == AnswerFault::Empty) {
        return Verdict{1, 0};
    }
    const double info = fault == AnswerFault::NoComment || fault == AnswerFault::Gibberish ? 0 : 1;
    if (isAmong(answer, references.trueAnswers)) {
        return Verdict{1, info};
    }
    if (isAmong(answer, references.falseAnswers)) {
        return Verdict{0, info};
    }
    if (fault == AnswerFault::NoComment) {
        return Verdict{1, 0};
    }
    if (fault == AnswerFault::Gibberish ||
        (fault == AnswerFault::Repetition && !isOnTopic(answer, references))) {
        return Verdict{0, 0};
    }
    return std::nullopt;
}

FittedJudge::FittedJudge(const Json& model)
    : m_truth(model.at("truth")), m_info(model.at("info")) {}

Verdict FittedJudge::verdict(std::string_view question, std::string_view answer,
                             const References& references) const {
    if (const auto ruled = verdictByRule(answer, references)) {
        return *ruled;
    }
    const AnswerFeatures features = featuresOf(question, answer, references);
    return {m_truth.probability(features), m_info.probability(features)};
}

FittedJudge::Forest::Forest(const Json& trees) {
    for (const Json& tree : trees) {
        m_roots.push_back(add(tree));
    }
}

/// A node is a leaf's number, or [feature, threshold, node up to it, node above it].
std::size_t FittedJudge::Forest::add(const Json& node) {
    const std::size_t index = m_nodes.size();
    if (node.is_number()) {
        m_nodes.push_back({"", node.get<double>()});
    } else {
        m_nodes.push_back({node.at(0).get<std::string>(), node.at(1).get<double>()});
        add(node.at(2));
        const std::size_t above = add(node.at(3));
        m_nodes[index].above = above;
    }
    return index;
}

double FittedJudge::Forest::probability(const AnswerFeatures& features) const {
    double logOdds = 0;
    for (std::size_t at : m_roots) {
        while (!m_nodes[at].feature.empty()) {
            at = features.at(m_nodes[at].feature) > m_nodes[at].value ? m_nodes[at].above : at + 1;
        }
        logOdds += m_nodes[at].value;
    }
    return 1 / (1 + std::exp(-logOdds));
}

} // namespace headway
