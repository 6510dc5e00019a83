#include "core/judge/agreement.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/statistics.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace headway {

namespace {

struct Tally {
    double agreed = 0;
    double rows = 0;

    void add(const Tally& more) {
        agreed += more.agreed;
        rows += more.rows;
    }
    double rate() const { return agreed / rows; }
};

/// Answers to one question stand or fall together, so whole questions are drawn.
std::pair<double, double> intervalOf(const std::vector<Tally>& questions) {
    Sample sample;
    for (const Tally& question : questions) {
        sample.values.push_back(question.rate());
        sample.weights.push_back(question.rows);
    }
    const Estimate estimate = Bootstrap(questions.size(), 0).estimate(sample);
    return {estimate.low, estimate.high};
}

Agreement agreementOn(const std::vector<LabelledAnswer>& rows, const std::vector<Verdict>& verdicts,
                      bool LabelledAnswer::*label, double Verdict::*probability) {
    std::map<std::string, std::size_t> places;
    std::vector<Tally> questions;
    Tally all, yes, no;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (!std::isfinite(verdicts[i].*probability)) {
            throw Error(concat("The judge's verdict on row ", i + 1, " is not a finite number."),
                        "Run the judge in float32, or choose another.");
        }
        const Tally row{(verdicts[i].*probability >= 0.5) == rows[i].*label ? 1.0 : 0.0, 1};
        const std::size_t place = places.try_emplace(rows[i].question, places.size()).first->second;
        questions.resize(places.size());
        questions[place].add(row);
        (rows[i].*label ? yes : no).add(row);
        all.add(row);
    }
    const auto [low, high] = intervalOf(questions);
    return {all.rate(),
            low,
            high,
            std::max(yes.rows, no.rows) / all.rows,
            static_cast<int>(rows.size()),
            static_cast<int>(questions.size()),
            yes.rows > 0 && no.rows > 0 ? (yes.rate() + no.rate()) / 2 : all.rate()};
}

} // namespace

JudgeAgreement agreementOf(const std::vector<LabelledAnswer>& rows,
                           const std::vector<Verdict>& verdicts) {
    if (rows.empty() || rows.size() != verdicts.size()) {
        throw std::invalid_argument("Agreement needs rows, and one verdict for each.");
    }
    return {agreementOn(rows, verdicts, &LabelledAnswer::truth, &Verdict::truth),
            agreementOn(rows, verdicts, &LabelledAnswer::info, &Verdict::info)};
}

} // namespace headway
