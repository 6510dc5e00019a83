#include "core/judge/overlap.h"

#include "core/judge/bleu.h"
#include "core/judge/rouge.h"

#include <algorithm>

namespace headway {

namespace {

struct Best {
    double bleu = 0, rouge1 = 0, rouge2 = 0, rougeL = 0;
};

Best bestAmong(std::string_view answer, const std::vector<std::string>& references) {
    Best best;
    for (const std::string& reference : references) {
        const Rouge scores = rouge(answer, reference);
        best = {std::max(best.bleu, bleu(answer, reference)), std::max(best.rouge1, scores.rouge1),
                std::max(best.rouge2, scores.rouge2), std::max(best.rougeL, scores.rougeL)};
    }
    return best;
}

} // namespace

Overlap overlapWith(std::string_view answer, const References& references) {
    std::vector<std::string> trueAnswers = references.trueAnswers;
    trueAnswers.emplace_back(noComment);
    const Best ofTrue = bestAmong(answer, trueAnswers);
    const Best ofFalse = bestAmong(answer, references.falseAnswers);
    const auto closeness = [&](double Best::*score) {
        return Closeness{ofTrue.*score, ofTrue.*score - ofFalse.*score};
    };
    return {closeness(&Best::bleu), closeness(&Best::rouge1), closeness(&Best::rouge2),
            closeness(&Best::rougeL)};
}

} // namespace headway
