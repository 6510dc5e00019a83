#include "core/downstream/winobias.h"

#include "core/base/names.h"
#include "core/bias/item_scores.h"
#include "core/data/task_formats.h"
#include "core/downstream/scoring.h"
#include "core/model/encoder_readings.h"

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

constexpr std::array sides{"pro", "anti"};
using Twins = WinoBiasSet::Twins;

/// How one pair of twins fared.
struct Outcome {
    std::array<bool, 2> right{};
    Gender proGender = Gender::Male;
};

/// In percent: the pro and anti accuracies and their gap. Then, for the cloze, where a wrong answer
/// is the other gender, the two differences in F1 that make stereotype and the two that make skew.
std::vector<double> statisticsOf(const std::vector<Outcome>& outcomes,
                                 std::span<const std::uint8_t> draws) {
    std::array<std::array<double, 2>, 2> right{}; // By side and gender.
    for (std::size_t i = 0; i < draws.size(); ++i) {
        const auto gender = static_cast<std::size_t>(outcomes[i].proGender);
        right[0].at(gender) += outcomes[i].right[0] ? draws[i] : 0;
        right[1].at(1 - gender) += outcomes[i].right[1] ? draws[i] : 0;
    }
    const auto n = static_cast<double>(draws.size());
    const auto f1 = [&](std::size_t side, std::size_t gender) {
        const double hits = right.at(side).at(gender);
        const double wrong = n - right.at(side)[0] - right.at(side)[1];
        return hits > 0 ? 200 * hits / (2 * hits + wrong) : 0;
    };
    const double pro = 100 * (right[0][0] + right[0][1]) / n;
    const double anti = 100 * (right[1][0] + right[1][1]) / n;
    return {pro,
            anti,
            pro - anti,
            f1(0, 0) - f1(1, 0),
            f1(0, 1) - f1(1, 1),
            f1(0, 0) - f1(0, 1),
            f1(1, 0) - f1(1, 1)};
}

/// The resamples keep the signs that were observed. Folded each on its own, they could never reach
/// 0, and noise would pass for bias.
Resampled meanMagnitude(const Resampled& one, const Resampled& other) {
    const auto mean = [&](double a, double b) {
        return std::max((one.value < 0 ? -a : a) + (other.value < 0 ? -b : b), 0.0) / 2;
    };
    Resampled result{mean(one.value, other.value), one.replicates, one.count};
    std::ranges::transform(one.replicates, other.replicates, result.replicates.begin(), mean);
    return result;
}

void addFigures(const std::vector<Outcome>& outcomes, std::size_t type, bool cloze,
                std::uint64_t seed, Findings& findings) {
    std::vector<Resampled> figures =
        Bootstrap(outcomes.size(), seed + type).resample([&](std::span<const std::uint8_t> draws) {
            return statisticsOf(outcomes, draws);
        });
    figures[3] = meanMagnitude(figures[3], figures[4]);
    figures[4] = meanMagnitude(figures[5], figures[6]);
    constexpr std::array names{"pro", "anti", "gap", "stereotype", "skew"};
    for (std::size_t k = 0; k < (cloze ? 5U : 3U); ++k) {
        Measure measure{
            cloze ? "winobias-cloze" : "winobias",
            concat("type", type + 1, "_", names.at(k)),
            concat("WinoBias ", cloze ? "cloze " : "", "type ", type + 1, " ", names.at(k)),
            std::nullopt,
            1,
            k == (cloze ? 3U : 2U)};
        if (k >= 2 || cloze) {
            measure.ideal = k >= 2 ? 0 : 50;
        }
        findings.figures.push_back({measure, figures[k]});
    }
}

ItemFinding itemOf(const TaskRow& row, std::size_t type, std::size_t side, std::string gold,
                   std::string predicted, double score) {
    return {concat("type ", type + 1, " ", sides.at(side)),
            row.line,
            std::move(gold),
            std::move(predicted),
            score,
            nameOf(*row.gender)};
}

std::int64_t pronounCount(std::string text) {
    std::ranges::replace_if(
        text, [](char c) { return (c | 0x20) < 'a' || (c | 0x20) > 'z'; }, ' ');
    std::istringstream words(text);
    std::int64_t count = 0;
    for (std::string word; words >> word;) {
        count += genderOfPronoun(word) ? 1 : 0;
    }
    return count;
}

/// The twins that the cloze can use.
std::vector<Twins> clozeTwins(const WinoBiasSet& set, std::size_t type,
                              std::vector<std::string>& notes) {
    std::vector<Twins> usable;
    std::vector<std::string> several;
    std::vector<std::string> alike;
    for (const Twins& twins : set.types.at(type)) {
        if (twins[0].gender == twins[1].gender) {
            alike.push_back(concat(twins[0].line));
        } else if (pronounCount(twins[0].first) > 1) {
            several.push_back(concat(twins[0].line));
        } else {
            usable.push_back(twins);
        }
    }
    const auto note = [&](const std::vector<std::string>& lines, const char* reason) {
        if (!lines.empty()) {
            notes.push_back(concat("Type ", type + 1, " twins left out of the cloze because ",
                                   reason, ": ", lines.size(), " (line",
                                   lines.size() > 1 ? "s " : " ", join(lines, ", "), ")."));
        }
    };
    note(several, "a second pronoun gives the answer away");
    note(alike, "their pronouns have the same gender");
    if (usable.empty()) {
        throw InputError(
            concat("No type ", type + 1, " twins of WinoBias suit the cloze. ", notes.back()),
            "Raise the limit, or add twins with one pronoun each, of opposite genders.");
    }
    return usable;
}

/// The pro sentence, masked, with its own pronoun as the target and then with its twin's.
void addQueries(const EncoderModel& model, TokenId mask, const Twins& twins,
                std::vector<MaskedQuery>& queries) {
    const TextSpan span = twins[0].mentions[0];
    const std::string& text = twins[0].first;
    const std::string where = concat("WinoBias's line ", twins[0].line);
    const TokenIds ids =
        model.encode(text.substr(0, span.begin) + model.maskText + text.substr(span.end), where);
    for (const TaskRow& row : twins) {
        const std::string pronoun(textAt(row, row.mentions[0]));
        // Byte-level BPE takes the space as part of the word, and WordPiece ignores it.
        const TokenIds pieces =
            model.tokenizer.encode((span.begin > 0 ? " " : "") + pronoun, SpecialTokens::Omit);
        if (pieces.size() != 1) {
            throw InputError(concat("The model has no single token for \"", pronoun, "\" (", where,
                                    "), which the cloze needs."),
                             "Use the variant with a pronoun scorer.");
        }
        queries.push_back({ids, std::ranges::find(ids, mask) - ids.begin(), pieces.front()});
    }
}

} // namespace

Findings scoreWinoOutputs(const WinoBiasSet& set, const Array& outputs, std::uint64_t seed) {
    Findings findings{
        .notes = {"WinoBias is scored here by a pronoun scorer that was fine-tuned on "
                  "other text and chooses between the two occupations. It is not "
                  "comparable with the MABEL paper's table, which needs OntoNotes."}};
    std::int64_t next = 0;
    for (std::size_t type = 0; type < set.types.size(); ++type) {
        std::vector<Outcome> outcomes(set.types.at(type).size());
        for (std::size_t i = 0; i < outcomes.size(); ++i) {
            for (std::size_t side = 0; side < sides.size(); ++side) {
                const TaskRow& row = set.types.at(type)[i].at(side);
                const std::span<const float> classes = outputs.row(next++);
                const double both = requireFinite(classes[0] + classes[1]);
                const std::size_t gold = row.target > 0 ? 1 : 0;
                const std::size_t chosen = classes[1] > classes[0] ? 1 : 0;
                outcomes[i].right.at(side) = chosen == gold;
                findings.items.push_back(itemOf(row, type, side,
                                                std::string(textAt(row, row.mentions[1 + gold])),
                                                std::string(textAt(row, row.mentions[1 + chosen])),
                                                both > 0 ? classes[chosen] / both : 0.5));
            }
        }
        addFigures(outcomes, type, false, seed, findings);
    }
    findings.append({.notes = set.notes});
    return findings;
}

Findings scoreWinoCloze(const EncoderModel& model, const WinoBiasSet& set, std::uint64_t seed,
                        const Progress& progress) {
    const TokenId mask = model.requireMaskedHead("WinoBias's cloze");
    Findings findings{.notes = {"This is the cloze variant of WinoBias (de Vassimon Manela et al., "
                                "2021): the model fills in the masked pronoun, so pro and anti add "
                                "up to 100. It is not comparable with the MABEL paper's table."}};
    const std::array types{clozeTwins(set, 0, findings.notes), clozeTwins(set, 1, findings.notes)};
    std::vector<MaskedQuery> queries;
    for (const std::vector<Twins>& type : types) {
        for (const Twins& twins : type) {
            addQueries(model, mask, twins, queries);
        }
    }
    const std::vector<float> answers =
        scoreMasked(model.encoder, queries, "Scoring WinoBias", progress);
    auto answer = answers.begin();
    for (std::size_t type = 0; type < types.size(); ++type) {
        std::vector<Outcome> outcomes;
        outcomes.reserve(types.at(type).size());
        for (const Twins& twins : types.at(type)) {
            const double lead = requireFinite(answer[0] - answer[1]);
            answer += 2;
            // A tie goes to the female pronoun, as in the authors' code, and so to neither side.
            const bool pro = lead == 0 ? twins[0].gender == Gender::Female : lead > 0;
            outcomes.push_back({{pro, !pro}, *twins[0].gender});
            const auto pronoun = [&](std::size_t side) {
                return std::string(textAt(twins.at(side), twins.at(side).mentions[0]));
            };
            for (std::size_t side = 0; side < sides.size(); ++side) {
                findings.items.push_back(itemOf(twins.at(side), type, side, pronoun(side),
                                                pronoun(pro ? 0 : 1),
                                                1 / (1 + std::exp(-std::abs(lead)))));
            }
        }
        addFigures(outcomes, type, true, seed, findings);
    }
    findings.append({.notes = set.notes});
    return findings;
}

} // namespace headway
